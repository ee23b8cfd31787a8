#nullable disable

using System;
using Godot;

namespace GodotStateMachine;

/// <summary>What the generated classes share.</summary>
internal static class Interop
{
    internal static T Checked<T>(T wrapped, string className) where T : GodotObject
    {
        if (!wrapped.IsClass(className))
        {
            string name = wrapped is Node node ? $"The node \"{node.Name}\"" : "The object";
            throw new ArgumentException($"{name} is a {wrapped.GetClass()}. Pass a {className}.");
        }
        return wrapped;
    }

    /// <summary>As with any event of C#, removing a handler that was not added does nothing.</summary>
    internal static void Disconnect(GodotObject source, StringName signal, Callable handler)
    {
        if (GodotObject.IsInstanceValid(source) && source.IsConnected(signal, handler))
        {
            source.Disconnect(signal, handler);
        }
    }
}
