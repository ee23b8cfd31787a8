//! The functions that draw numbers. They use the machine's generator, so that a save repeats what they give.

use super::value::Value;

#[derive(Clone, Copy)]
pub(super) enum Random {
    Float,
    Int,
    FloatRange,
    IntRange,
    Normal,
}

/// A number from 0 up to but not including 1.
pub(crate) fn fraction(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1_u64 << 53) as f64
}

impl Random {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "randf" => Self::Float,
            "randi" => Self::Int,
            "randf_range" => Self::FloatRange,
            "randi_range" => Self::IntRange,
            "randfn" => Self::Normal,
            _ => return None,
        })
    }

    pub(super) fn call(self, arguments: &[Value], draw: impl Fn() -> u64) -> Result<Value, String> {
        let number = |index: usize| match arguments.get(index) {
            Some(&Value::Int(number)) => Ok(number as f64),
            Some(&Value::Float(number)) => Ok(number),
            _ => Err(format!("argument {} of a random function is no number", index + 1)),
        };
        Ok(match self {
            Self::Float => Value::Float(fraction(draw())),
            Self::Int => Value::Int((draw() >> 32) as i64),
            Self::FloatRange => Value::Float(number(0)? + (number(1)? - number(0)?) * fraction(draw())),
            Self::IntRange => {
                let (a, b) = (number(0)? as i64, number(1)? as i64);
                let offset = (u128::from(draw()) * (u128::from(a.abs_diff(b)) + 1)) >> 64;
                Value::Int(a.min(b).wrapping_add(offset as i64))
            }
            Self::Normal => {
                // The Box-Muller transform.
                let radius = (-2.0 * (1.0 - fraction(draw())).ln()).sqrt();
                Value::Float(number(0)? + number(1)? * radius * (std::f64::consts::TAU * fraction(draw())).cos())
            }
        })
    }
}
