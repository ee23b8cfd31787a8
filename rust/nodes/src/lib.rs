//! `StateMachine` and `State` nodes for Godot 4.

mod expression;
