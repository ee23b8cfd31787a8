using Godot;
using GodotStateMachine;

/// <summary>What the player's states share.</summary>
public abstract partial class PlayerState : State
{
    protected Player Player => (Player)Agent;

    /// <summary>Starts a jump, if the event asks for one and there is ground to jump from.</summary>
    protected bool TryJump(StringName @event)
    {
        return @event == "jump" && Player.IsOnFloor() && ChangeState("Jump");
    }
}
