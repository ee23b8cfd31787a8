using Godot;

/// <summary>Follows the player, and puts it back at the start when it falls into the water.</summary>
public partial class Level : Node2D
{
    private const float WaterDepth = 60;

    [Export] private Player _player = null!;
    [Export] private Camera2D _camera = null!;
    private Vector2 _start;

    public override void _Ready() => _start = _player.Position;

    public override void _PhysicsProcess(double delta)
    {
        _camera.Position = _camera.Position with { X = _player.Position.X };
        if (_player.Position.Y > WaterDepth)
        {
            _player.Position = _start;
            _player.Velocity = Vector2.Zero;
        }
    }
}
