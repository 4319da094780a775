use proptest::prelude::*;

use super::axis::Axis;
use super::unit::AxisUnit;
use super::{Font, NARROW, WIDE, colours, png, svg};
use crate::answer::chart::{Advice, Chart, Dot, Guide, Plot, Series};
use crate::formula::tests::seeded;
use crate::report::tests::duel;

/// A chart of every form, with a row, a line or a column for each name.
pub(in crate::report) fn every_form(names: &[String], share: bool, size: f64) -> Vec<Chart> {
    let dot = |x: usize, shift: f64| {
        let value = size * ((0.37 * x as f64 + shift).fract() * 0.8 + 0.1);
        Dot { x: x as f64, value, low: value * 0.9, high: value * 1.1 }
    };
    let series = |most: usize, dots: usize| -> Vec<Series> {
        let one = |(which, name): (usize, &String)| {
            Series::new(name, (0..dots).map(|x| dot(x, 0.2 * which as f64)).collect())
        };
        names.iter().take(most).enumerate().map(one).collect()
    };
    let (rows, count, words) = (names.to_vec(), names.len(), names[0].clone());
    let mut effects = series(2, count);
    for dot in &mut effects[0].dots {
        *dot = Dot { x: dot.x, value: -dot.value, low: -dot.high, high: -dot.low };
    }
    let cells = (0..count).map(|row| (0..count).map(|x| (x != row).then(|| dot(x, 0.1 * row as f64))).collect());
    let (down, along) = (words.clone(), words.clone());
    let plots = [
        Plot::Lines { along: words.clone(), ticks: Vec::new(), stepped: true, series: series(9, 3 * count) },
        Plot::Lines { along: words.clone(), ticks: Vec::new(), stepped: true, series: series(1, count) },
        Plot::Lines { along: words.clone(), ticks: rows.clone(), stepped: false, series: series(2, count) },
        Plot::Bars { rows: rows.clone(), series: series(3, count), guide: Guide::Even(size / 2.0) },
        Plot::Effects { rows: rows.clone(), series: effects },
        Plot::Verdicts {
            rows: rows.clone(),
            verdicts: [Advice::Keep, Advice::InDoubt, Advice::Drop].into_iter().cycle().zip(rows.clone()).collect(),
            series: series(1, count).remove(0),
            never: 1e4,
        },
        Plot::Histogram { along: words.clone(), series: series(1, 7 * count).remove(0) },
        Plot::Heat {
            span: None,
            down,
            along,
            rows: rows.clone(),
            columns: rows,
            cells: cells.collect(),
            centre: share.then_some(0.5),
        },
    ];
    let chart = |plot| Chart { name: words.clone(), title: names.join(" "), measure: words.clone(), share, plot };
    plots.map(chart).map(|chart| chart.marked_at(1.0)).into()
}

fn drawn(plot: Plot, width: f64) -> String {
    let chart = Chart { name: "x".into(), title: "Title".into(), measure: "M".into(), share: true, plot };
    svg(&chart, &duel("a"), &Default::default(), width)
}

/// Figures without intervals, each at its `x`.
fn exact_series(points: &[(f64, f64)]) -> Vec<Series> {
    vec![Series::new("base", points.iter().map(|&(x, value)| Dot { x, value, low: value, high: value }).collect())]
}

/// The first attribute of that name.
fn number(svg: &str, name: &str) -> f64 {
    svg.split(&format!(" {name}=\"")).nth(1).unwrap().split('"').next().unwrap().parse().unwrap()
}

/// Each label's words, and the left, top, right and foot of its ink in CSS pixels.
fn labels(svg: &str) -> Vec<(String, [f64; 4])> {
    let label = |element: &str| {
        let (tag, text) = element.split_once("\n</text>").unwrap().0.split_once(">\n").unwrap();
        let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"");
        // plotters writes a font's size divided by 1.24.
        let [x, y, size] = ["x", "y", "font-size"].map(|name| number(tag, name) / 2.0);
        let font = Font { size: size * 1.24, bold: tag.contains("bold") };
        let (length, half) = (font.width(&text), font.size * 0.44);
        let left = x - length * ["start", "middle", "end"].iter().position(|it| tag.contains(it)).unwrap() as f64 / 2.0;
        let y = if tag.contains("0.76em") { y + size / 2.0 } else { y };
        let is_upright = tag.contains("rotate");
        (text, if is_upright { [x - half, y - length, x + half, y] } else { [left, y - half, left + length, y + half] })
    };
    svg.split("<text").skip(1).map(label).filter(|(text, _)| !text.is_empty()).collect()
}

fn assert_tidy(svg: &str) {
    let (inks, width, height) = (labels(svg), number(svg, "width"), number(svg, "height"));
    for (at, (text, [left, top, right, foot])) in inks.iter().enumerate() {
        assert!(*left >= 0.0 && *top >= 0.0 && *right <= width && *foot <= height, "{text} is clipped");
        for (other, ink) in &inks[..at] {
            assert!(ink[0] >= *right || ink[2] <= *left || ink[1] >= *foot || ink[3] <= *top, "{text} lies on {other}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_label_is_clipped_or_lies_on_another(
        names in prop_oneof![
            prop::collection::vec("[a-z_]{1,18}", 1..20),
            prop::collection::vec("[Wa-zé剣 ]{1,90}", 1..20),
            prop::collection::vec("[0-9]{1,3}", 60..80),
        ],
        (share, size) in prop::sample::select(vec![(true, 1.0), (true, 1e-5), (false, 0.0), (false, 178.0), (false, 3e12)]),
    ) {
        for chart in every_form(&names, share, size) {
            for width in [WIDE, NARROW] { assert_tidy(&svg(&chart, &duel("a"), &Default::default(), width)); }
        }
    }
}

#[test]
fn a_chart_of_nothing_is_still_drawn() {
    let empty = || vec![Series::new("", Vec::new())];
    let (words, none) = (String::new, Vec::new);
    for plot in [
        Plot::Lines { along: words(), ticks: none(), stepped: true, series: empty() },
        Plot::Bars { rows: none(), series: Vec::new(), guide: Guide::None },
        Plot::Histogram { along: words(), series: empty().remove(0) },
        Plot::Heat {
            span: None,
            down: words(),
            along: words(),
            rows: none(),
            columns: none(),
            cells: Vec::new(),
            centre: None,
        },
    ] {
        let svg = drawn(plot, NARROW);
        assert_tidy(&svg);
        assert!(svg.contains("Title") && png(&svg).starts_with(b"\x89PNG"));
    }
}

#[test]
fn bars_are_as_long_as_their_figures() {
    let series = exact_series(&[(0.0, 0.2), (1.0, 0.6)]);
    let plot = Plot::Bars { rows: vec!["a".into(), "b".into()], series, guide: Guide::None };
    let svg = drawn(plot, WIDE);
    let bars = svg.lines().filter(|line| line.starts_with("<rect") && line.contains("#4095C5"));
    let [short, long] = bars.map(|bar| number(bar, "width")).collect::<Vec<_>>()[..] else {
        panic!("there are two bars")
    };
    // Each end is rounded to a whole unit.
    assert!((long - 3.0 * short).abs() <= 3.0 && short > 100.0);
    assert!(["20%", "60%"].iter().all(|figure| labels(&svg).iter().filter(|(text, _)| text == figure).count() == 2));
}

#[test]
fn a_png_has_its_letters_and_writes_hebrew_from_the_right() {
    let text = |words| {
        png(&format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><text y="15" font-family="sans-serif">{words}</text></svg>"#
        ))
    };
    // U+202D forces what follows to run from the left.
    assert!(text("\u{5d0}\u{5d1}") == text("\u{202d}\u{5d1}\u{5d0}"));
    assert!(text("\u{5d0}\u{5d1}") != text("\u{5d1}\u{5d0}"));
}

#[test]
fn both_axes_of_a_line_are_labelled_to_their_ends() {
    let series = exact_series(&[(0.0, 1.0), (3.0, 0.5)]);
    let labels = labels(&drawn(Plot::Lines { along: "x".into(), ticks: Vec::new(), stepped: true, series }, WIDE));
    assert!(["0", "3", "0%", "100%"].iter().all(|tick| labels.iter().any(|(text, _)| text == tick)), "{labels:?}");
}

#[test]
fn sorted_bars_keep_their_names() {
    let series = exact_series(&[(0.0, 0.2), (1.0, 0.6), (2.0, 0.4)]);
    let (rows, series) = super::bars::longest_first(&["a", "b", "c"].map(String::from), &series);
    let named: Vec<_> = series[0].dots.iter().map(|dot| (rows[dot.x as usize].as_str(), dot.value)).collect();
    assert_eq!((rows.concat(), named), ("bca".into(), vec![("a", 0.2), ("b", 0.6), ("c", 0.4)]));
}

#[test]
fn ticks_are_round_and_shares_are_in_percent() {
    let ticks = |extent, unit| -> Vec<String> {
        Axis::round(extent, unit, 5.0, (0.0, 1.0)).ticks.into_iter().map(|(_, label)| label).collect()
    };
    assert_eq!(ticks((0.0, 1.0), AxisUnit::Percent), ["0%", "20%", "40%", "60%", "80%", "100%"]);
    assert_eq!(ticks((-0.004, 0.013), AxisUnit::Points), ["-0.5", "0", "+0.5", "+1.0", "+1.5"]);
    assert_eq!(ticks((0.0, 2.0), AxisUnit::Whole), ["0", "1", "2"]);
    assert_eq!(ticks((0.0, 4100.0), AxisUnit::Plain), ["0", "1,000", "2,000", "3,000", "4,000", "5,000"]);
}

#[test]
fn a_long_name_keeps_its_start_and_its_end() {
    let short = Font::LABEL.shortened("Marcus Attilius of the school of Capua, the second", 150.0);
    assert!(short.starts_with("Marcus") && short.ends_with("second") && short.contains('…'), "{short}");
}

#[test]
fn shortened_names_stay_apart() {
    let names = ["red", "blue"].map(|colour| format!("Marcus Attilius of the {colour} school of Capua, the second"));
    let short = Font::LABEL.told_apart(&names, 150.0).into_iter().map(|name| Font::LABEL.shortened(&name, 150.0));
    assert!(short.zip(["…red", "…blue"]).all(|(short, start)| short.starts_with(start)));
}

#[test]
fn on_a_phone_every_cell_of_a_heat_map_has_its_figure() {
    let names: Vec<_> = (0..20).map(|number| format!("man {number}")).collect();
    let cells = vec![vec![Some(Dot { x: 0.0, value: 0.42, low: 0.3, high: 0.5 }); 20]; 20];
    let (down, along) = (String::new(), String::new());
    let svg = drawn(
        Plot::Heat { span: None, down, along, rows: names.clone(), columns: names, cells, centre: Some(0.5) },
        NARROW,
    );
    assert!(labels(&svg).iter().filter(|(text, _)| text.starts_with("42")).count() >= 400);
}

/// By WCAG 2's formula, also through the page's `invert(0.93) hue-rotate(180deg)` as Filter Effects 1 defines them.
#[test]
fn figures_read_on_every_cell_of_a_heat_map_in_light_and_dark() {
    assert!(include_str!("../page/style.css").contains("invert(0.93) hue-rotate(180deg)"));
    let luminance = |colour: colours::Colour, is_dark: bool| {
        let mut parts = [colour.0, colour.1, colour.2].map(|part| f64::from(part) / 255.0);
        if is_dark {
            parts = parts.map(|part| 0.93 - 0.86 * part);
            let grey = 0.213 * parts[0] + 0.715 * parts[1] + 0.072 * parts[2];
            parts = parts.map(|part| (2.0 * grey - part).clamp(0.0, 1.0));
        }
        let linear = |part: f64| if part <= 0.04045 { part / 12.92 } else { libm::pow((part + 0.055) / 1.055, 2.4) };
        0.2126 * linear(parts[0]) + 0.7152 * linear(parts[1]) + 0.0722 * linear(parts[2])
    };
    for (is_dark, parted) in [(false, false), (false, true), (true, false), (true, true)] {
        for cell in (0..=1000).map(|level| colours::heat(f64::from(level) / 1000.0, parted)) {
            let [ink, ground] = [colours::BLACK, cell].map(|colour| luminance(colour, is_dark) + 0.05);
            assert!(ink.max(ground) / ink.min(ground) >= 4.5, "{cell:?}, dark: {is_dark}");
        }
    }
}

fn line(variant: &str, values: &[f64]) -> Series {
    let points: Vec<_> = values.iter().enumerate().map(|(x, value)| (x as f64, *value)).collect();
    Series::of_variant(variant, None, exact_series(&points).remove(0).dots)
}

fn curves(stepped: bool, series: Vec<Series>) -> String {
    drawn(Plot::Lines { along: "x".into(), ticks: Vec::new(), stepped, series }, WIDE)
}

#[test]
fn what_does_not_differ_is_left_out_and_the_small_print_says_so() {
    let svg = curves(true, vec![line("old", &[1.0, 0.5]), line("twin", &[1.0, 0.5]), line("new", &[1.0, 0.3])]);
    let said = |svg: &str, words: &str| labels(svg).iter().filter(|(text, _)| text.contains(words)).count();
    assert_eq!([said(&svg, "twin"), said(&svg, "are the same as"), said(&svg, "old")], [1, 1, 2]);
    let rows = ["idle", "busy"].map(String::from).into();
    let svg = drawn(Plot::Effects { rows, series: vec![line("", &[0.0, 0.2])] }, WIDE);
    assert!(labels(&svg).iter().all(|(text, _)| text != "idle") && said(&svg, "Left out") + said(&svg, "busy") == 2);
}

#[test]
fn the_point_that_a_title_speaks_of_is_labelled() {
    // After the title.
    let bold = |svg: String| -> Vec<String> {
        let texts = svg.split("<text").filter(|text| text.contains("bold")).skip(1);
        texts.map(|text| text.lines().nth(1).unwrap().to_owned()).collect()
    };
    let falling = || line("old", &[1.0, 0.7, 0.4, 0.3]);
    assert_eq!(bold(curves(true, vec![Series { mark: Some(2.0), ..falling() }])), ["40% m"]);
    assert_eq!(bold(curves(true, vec![falling(), line("new", &[1.0, 0.8, 0.7, 0.5])])), ["40%", "70%"]);
    assert_eq!(bold(curves(false, vec![line("old", &[0.5, 0.2, 0.9, 0.6])])), ["20%", "90%"]);
    let cells = vec![falling().dots.into_iter().map(Some).collect()];
    let (rows, columns) = (vec!["r".into()], ["a", "b", "c", "d"].map(String::from).into());
    let (down, along) = (String::new(), String::new());
    let map = drawn(Plot::Heat { span: None, down, along, rows, columns, cells, centre: None }, WIDE);
    assert_eq!(map.lines().filter(|line| line.starts_with("<polyline") && line.contains("#000000")).count(), 2);
}
