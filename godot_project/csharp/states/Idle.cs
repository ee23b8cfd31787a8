using Godot;

public partial class Idle : PlayerState
{
    public override void _Enter()
    {
        Player.Sprite.Play("idle");
        Player.Velocity = Player.Velocity with { X = 0 };
    }

    public override bool _HandleEvent(StringName @event, Variant data) => TryJump(@event);

    public override void _PhysicsUpdate(double delta)
    {
        if (Mathf.Abs(Input.GetAxis("move_left", "move_right")) > 0.25)
        {
            ChangeState("Run");
        }
    }
}
