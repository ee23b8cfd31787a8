//! The functions of `Math`.

use smallvec::SmallVec;

use super::convert::{primitive, to_number};
use super::{is_float, whole};
use crate::expression::Value;

#[derive(Clone, Copy)]
pub(in crate::expression) struct Math {
    apply: fn(&[f64]) -> f64,
    rounds: bool,
}

/// Unlike IEEE 754, ECMAScript has no answer for 1 to a power that is not finite.
pub(super) fn power(base: f64, exponent: f64) -> f64 {
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { base.powf(exponent) }
}

/// A half goes up. Adding 0.5 first would itself round.
fn round(number: f64) -> f64 {
    let floor = number.floor();
    (if number - floor >= 0.5 { floor + 1.0 } else { floor }).copysign(number)
}

/// NaN wins, and -0 is less than 0.
fn most(numbers: &[f64], sign: f64) -> f64 {
    let better = |a: f64, b: f64| if a.is_nan() || !b.is_nan() && a.total_cmp(&b).is_gt() { a } else { b };
    sign * numbers.iter().map(|number| sign * number).fold(f64::NEG_INFINITY, better)
}

impl Math {
    pub(in crate::expression) fn named(name: &str) -> Option<Self> {
        fn at(numbers: &[f64], index: usize) -> f64 {
            numbers.get(index).copied().unwrap_or(f64::NAN)
        }
        let apply: fn(&[f64]) -> f64 = match name {
            "abs" => |n| at(n, 0).abs(),
            "atan2" => |n| at(n, 0).atan2(at(n, 1)),
            "ceil" => |n| at(n, 0).ceil(),
            "cos" => |n| at(n, 0).cos(),
            "exp" => |n| at(n, 0).exp(),
            "floor" => |n| at(n, 0).floor(),
            "hypot" => |n| n.iter().fold(0.0, |a, b| a.hypot(*b)),
            "log" => |n| at(n, 0).ln(),
            "max" => |n| most(n, 1.0),
            "min" => |n| most(n, -1.0),
            "pow" => |n| power(at(n, 0), at(n, 1)),
            "round" => |n| round(at(n, 0)),
            "sign" => |n| if at(n, 0) == 0.0 { at(n, 0) } else { at(n, 0).signum() },
            "sin" => |n| at(n, 0).sin(),
            "sqrt" => |n| at(n, 0).sqrt(),
            "tan" => |n| at(n, 0).tan(),
            "trunc" => |n| at(n, 0).trunc(),
            _ => return None,
        };
        Some(Self { apply, rounds: matches!(name, "ceil" | "floor" | "round" | "sign" | "trunc") })
    }

    pub(in crate::expression) fn call(self, arguments: &[Value]) -> Result<Value, String> {
        let numbers = arguments.iter().map(|argument| primitive(argument.clone()).map(|it| to_number(&it)));
        let result = (self.apply)(&numbers.collect::<Result<SmallVec<[_; 4]>, _>>()?);
        Ok(if arguments.iter().any(is_float) && !self.rounds { Value::Float(result) } else { whole(result) })
    }
}
