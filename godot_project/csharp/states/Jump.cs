using Godot;

public partial class Jump : PlayerState
{
    private const float FullChargeSeconds = 1;

    private float _charge;
    private bool _launched;

    public override void _Enter()
    {
        Player.Sprite.Play("jump_prepare");
        Player.Velocity = Player.Velocity with { X = 0 };
        _charge = 0;
        _launched = false;
    }

    public override void _PhysicsUpdate(double delta)
    {
        if (_launched)
        {
            if (Player.IsOnFloor())
            {
                ChangeState("Idle");
            }
        }
        // Asking whether jump is held, not whether it was just released, can't miss a quick tap.
        else if (Input.IsActionPressed("jump"))
        {
            _charge += (float)delta;
            Player.Face(Aim().X);
        }
        else
        {
            _launched = true;
            Player.Sprite.Play("jump");
            Player.Velocity = Aim() * Player.JumpVelocity * Mathf.Min(_charge / FullChargeSeconds, 1);
        }
    }

    /// <summary>The direction held, raised to at least 45 degrees so that a jump always leaves the ground.</summary>
    private static Vector2 Aim()
    {
        Vector2 held = Input.GetVector("move_left", "move_right", "move_up", "move_down");
        return held.X == 0 ? Vector2.Up : new Vector2(held.X, Mathf.Min(held.Y, -Mathf.Abs(held.X))).Normalized();
    }
}
