using Godot;
using GodotStateMachine;

/// <summary>The platformer's player, less its picking up, in C#.</summary>
public partial class Player : CharacterBody2D
{
    /// <summary>How long before landing a press of jump still counts, in seconds.</summary>
    private const double JumpBuffer = 0.15;

    [Export] public float Speed { get; set; } = 5000;
    [Export] public float JumpVelocity { get; set; } = 300;

    public AnimatedSprite2D Sprite => GetNode<AnimatedSprite2D>("Sprite");

    private StateMachine _machine = null!;

    public override void _Ready()
    {
        _machine = StateMachine.From(GetNode("StateMachine"));
    }

    public override void _PhysicsProcess(double delta)
    {
        if (Input.IsActionJustPressed("jump"))
        {
            _machine.BufferEvent(JumpBuffer, "jump");
        }
        // Auto Advance is off, so the state runs exactly here: before gravity and the tick's one move.
        _machine.Advance(delta);

        bool wasInAir = !IsOnFloor();
        if (wasInAir)
        {
            Velocity += GetGravity() * (float)delta;
        }
        MoveAndSlide();

        // A buffered event is offered again when the state changes, and a drop from a ledge changes none.
        if (wasInAir && IsOnFloor() && !_machine.IsInState("Jump"))
        {
            _machine.RestartState(_machine.CurrentState);
        }
    }

    public void Face(float direction)
    {
        if (direction != 0)
        {
            Sprite.FlipH = direction < 0;
        }
    }
}
