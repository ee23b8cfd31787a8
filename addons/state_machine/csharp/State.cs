// Godot does not see this folder, so a project with no C# is not asked for a solution. The compiler does see it.
// This file must keep the name of its class. The editor can't reload a build if a base class has no file of its own.

#nullable disable

using System;
using System.Collections.Concurrent;
using System.Linq;
using System.Reflection;

namespace GodotStateMachine;

public abstract partial class State
{
    private static readonly ConcurrentDictionary<Type, string[]> HooksByType = new();

    /// <summary>
    /// Tells the machine which hooks to call. Godot would report them all, since this class declares them,
    /// and then no machine could sleep.
    /// </summary>
    private string[] _GetOverriddenStateHooks() => HooksByType.GetOrAdd(GetType(), FindHooks);

    private static string[] FindHooks(Type type) => type
        .GetMethods(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
        .Where(method => method.Name.StartsWith('_') && method.DeclaringType.IsSubclassOf(typeof(State)))
        .Select(method => method.Name)
        .ToArray();
}
