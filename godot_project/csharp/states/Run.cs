using Godot;

public partial class Run : PlayerState
{
    /// <summary>Speed is scaled by a 60 Hz tick, not by the real one, so that the tick rate does not change it.</summary>
    private const float Tick = 1f / 60;

    public override void _Enter() => Player.Sprite.Play("run");

    public override bool _HandleEvent(StringName @event, Variant data) => TryJump(@event);

    public override void _PhysicsUpdate(double delta)
    {
        int direction = Mathf.Sign(Input.GetAxis("move_left", "move_right"));
        if (direction == 0)
        {
            ChangeState("Idle");
            return;
        }
        Player.Velocity = Player.Velocity with { X = direction * Player.Speed * Tick };
        Player.Face(direction);
    }
}
