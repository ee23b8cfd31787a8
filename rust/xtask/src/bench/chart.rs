//! The picture in docs/performance.md: a bar for each row, from the baseline, on a logarithmic scale.

use super::page;

const WIDTH: f64 = 760.0;
const LEFT: f64 = 230.0;
const RIGHT: f64 = WIDTH - 56.0;
const TOP: f64 = 72.0;
const ROW: f64 = 26.0;
const LEAST: f64 = 0.01;
const MOST: f64 = 100.0;

fn x(ratio: f64) -> f64 {
    LEFT + (RIGHT - LEFT) * (ratio.clamp(LEAST, MOST) / LEAST).ln() / (MOST / LEAST).ln()
}

fn text(x: f64, y: f64, anchor: &str, content: &str) -> String {
    format!(r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}">{content}</text>"#)
}

pub(super) fn svg(title: &str, bars: &[(&str, f64)]) -> String {
    let bottom = TOP + ROW * bars.len() as f64;
    let height = bottom + 36.0;
    let middle = x(1.0);
    let mut parts = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="13" fill="#24292f">"##
        ),
        format!(r#"<rect width="{WIDTH}" height="{height}" rx="8" fill="white"/>"#),
        format!(r#"<text x="20" y="30" font-size="15" font-weight="bold">{title}</text>"#),
        text(middle - 10.0, TOP - 12.0, "end", "costs less"),
        text(middle + 10.0, TOP - 12.0, "start", "costs more"),
    ];
    for mark in [LEAST, 0.1, 1.0, 10.0, MOST] {
        let colour = if mark == 1.0 { "#57606a" } else { "#e4e7eb" };
        parts.push(format!(r#"<path d="M{:.0} {TOP}V{bottom}" stroke="{colour}"/>"#, x(mark)));
        parts.push(text(x(mark), bottom + 20.0, "middle", &format!("{mark}×")));
    }
    for (index, &(name, ratio)) in bars.iter().enumerate() {
        let y = TOP + ROW * index as f64;
        let end = x(ratio);
        let (colour, label_x, anchor) =
            if ratio <= 1.0 { ("#2f7fc1", end - 6.0, "end") } else { ("#e08a2e", end + 6.0, "start") };
        parts.push(text(20.0, y + 17.0, "start", name));
        parts.push(format!(
            r#"<rect x="{:.1}" y="{}" width="{:.1}" height="16" fill="{colour}"/>"#,
            end.min(middle),
            y + 5.0,
            (end - middle).abs()
        ));
        parts.push(text(label_x, y + 17.0, anchor, &page::multiple(ratio)));
    }
    parts.join("\n") + "\n</svg>\n"
}
