use std::fs::{self, File};
use std::path::Path;

use polars::prelude::{DataFrame, ParquetReader, SerReader, df};

use super::bins::Bins;
use super::charts::tests::every_form;
use super::junit::junit;
use super::staging::{Staging, write_file};
use super::{Format, OutFolder, RowFormat, escape, render};
use crate::analysis::plain::tests::{share, summarised};
use crate::answer::Answer;
use crate::answer::chart::Dot;
use crate::answer::verdict::{CheckResult, Verdict};
use crate::play::rows::{RowColumn, RowLayout, Rows};

pub(super) fn duel(name: &str) -> Answer {
    let metrics = vec![share("base", &format!("win_rate.{name}"), 0.7, 0.01), share("base", "win_rate.b", 0.3, 0.01)];
    summarised("duel", metrics, Vec::new())
}

fn open(path: &Path) -> OutFolder {
    OutFolder::open(path, Default::default()).unwrap()
}

fn fill(folder: &Path, answer: &Answer) {
    open(folder).finish(answer, &["munus".into()]).unwrap();
}

fn listing(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
fn markup_stays_text_in_the_page_and_in_svg() {
    const NAME: &str = "<script>\"&\u{1b}";
    let (folder, mut answer) = (tempfile::tempdir().unwrap(), duel(NAME));
    (answer.title, answer.notes) = (NAME.into(), vec![NAME.into()]);
    open(folder.path()).finish(&answer, &[NAME.into()]).unwrap();
    for file in ["report.html", "win-rate.svg"] {
        let text = read(folder.path(), file);
        assert!(text.contains("&lt;script&gt;&quot;&amp;") && !text.contains("<script"), "{file}");
    }
    assert!(
        !read(folder.path(), "win-rate.svg").contains('\u{1b}')
            && !render(&answer, Format::Text, true).contains('\u{1b}')
    );
}

#[test]
fn a_bar_or_a_line_break_does_not_break_a_markdown_table() {
    let markdown = render(&duel("a|*b*\n<i>"), Format::Markdown, true);
    assert!(markdown.contains(r"win_rate.a\|\*b\* &lt;i&gt;"), "{markdown}");
    let mut rows = markdown.lines().filter(|line| line.starts_with('|'));
    assert!(rows.all(|row| row.replace(r"\|", "").matches('|').count() == 5), "{markdown}");
}

#[test]
fn a_name_starts_no_markdown_list_but_a_figure_keeps_its_sign() {
    let written = ["- a", "12. b", "-2.5 points", "1.5"].map(escape::markdown);
    assert_eq!(written, [r"\- a", r"12\. b", "-2.5 points", "1.5"]);
}

#[test]
fn a_csv_cell_is_never_a_formula_but_a_number_keeps_its_sign() {
    let (figure, difference) = (share("=1+1", "@a,b", 0.5, 0.25), share("=1+1", "@a,b", -0.5, 0.25));
    let csv = render(&summarised("duel", vec![figure], vec![difference]), Format::Csv, false);
    assert_eq!(csv.lines().nth(1), Some("'=1+1,\"'@a,b\",0.5,0.25,0.75,1000,-0.5,-0.75,-0.25"));
}

#[test]
fn junit_counts_verdicts_and_keeps_names_as_text() {
    let check = |verdict| CheckResult {
        file: "a\".toml".into(),
        variant: "]]>".into(),
        metric: "<m>".into(),
        verdict,
        min: None,
        max: None,
        value: None,
        low: None,
        high: None,
        trials: 0,
        message: "]]> & \u{0}".into(),
    };
    let xml = junit(&[Verdict::Pass, Verdict::Fail, Verdict::Fail, Verdict::Inconclusive].map(check));
    let counts = r#"tests="4" skipped="1" errors="0" failures="2" time="0.000">"#;
    assert!(xml.contains(&format!(r#"<testsuite name="a&quot;.toml" {counts}"#)), "{xml}");
    assert!(xml.contains(r#"<testsuites name="munus" tests="4" skipped="1" failures="2" errors="0""#), "{xml}");
    assert!(xml.contains(r#"name="]]&gt;: &lt;m&gt;""#) && !xml.contains("]]>") && !xml.contains('\0'), "{xml}");
}

#[cfg(unix)]
#[test]
fn a_shell_reads_the_repeat_command_back_word_for_word() {
    let words = ["printf", "%s/", "it's \"so\"", "$HOME `x`; *", "a=b", "", "é!"].map(String::from);
    let output = std::process::Command::new("sh").args(["-c", &escape::command(&words)]).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), words[2..].join("/") + "/");
}

#[test]
fn charts_stay_in_the_folder_under_names_of_their_own() {
    let (outer, mut answer) = (tempfile::tempdir().unwrap(), duel("a"));
    answer.charts = every_form(&["../../=Up".into()], true, 1.0);
    answer.charts.truncate(2);
    let folder = outer.path().join("out");
    fill(&folder, &answer);
    assert_eq!(listing(outer.path()), ["out"]);
    assert!(listing(&folder).ends_with(&["up-2.png", "up-2.svg", "up.png", "up.svg"].map(String::from)));
}

#[test]
fn the_charts_figures_are_written_beside_them() {
    let folder = tempfile::tempdir().unwrap();
    let metrics = vec![share("base", "win_rate.=a", 0.75, 0.125), share("base", "win_rate.b", 0.25, 0.125)];
    fill(folder.path(), &summarised("duel", metrics, Vec::new()));
    let expected =
        "chart,series,at,value,low,high\nwin-rate,base,'=a,0.75,0.625,0.875\nwin-rate,base,b,0.25,0.125,0.375\n";
    assert_eq!(read(folder.path(), "charts.csv"), expected);
}

#[test]
fn a_second_run_replaces_the_first_and_leaves_other_files_alone() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("win-rate.svg"), "mine").unwrap();
    fill(folder, &duel("a"));
    assert!(folder.join("win-rate-2.svg").exists());
    fs::write(folder.join("win-rate-2.png"), "retouched").unwrap();
    fill(folder, &Answer { charts: Vec::new(), ..duel("second") });
    let kept = [".munus-files", "report.html", "summary.csv", "summary.json", "win-rate-2.png", "win-rate.svg"];
    assert_eq!(listing(folder), kept);
    assert_eq!((read(folder, "win-rate.svg"), read(folder, "win-rate-2.png")), ("mine".into(), "retouched".into()));
    assert!(read(folder, "summary.csv").contains("second"));
}

#[test]
fn a_page_that_is_not_ours_is_refused_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("report.html"), "mine").unwrap();
    let error = OutFolder::open(folder.path(), Default::default()).err().unwrap().to_string();
    assert!(error.contains("report.html` would be lost"), "{error}");
    assert_eq!(listing(folder.path()), ["report.html"]);
}

#[test]
fn a_run_that_stops_leaves_the_last_one_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    fill(folder.path(), &duel("a"));
    let before = listing(folder.path());
    let mut stopped = open(folder.path());
    let layout = RowLayout { table: "trials", columns: vec![RowColumn::number("trial")] };
    stopped.sink(RowFormat::Csv).unwrap().begin(&[], &[layout]).unwrap();
    drop(stopped);
    assert_eq!(listing(folder.path()), before);
}

#[test]
fn a_move_that_fails_undoes_those_before_it() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for name in ["a", "stale"].iter() {
        fs::write(folder.join(name), "old").unwrap();
    }
    for (old, fresh) in
        [(["a", "stale", "absent"].as_slice(), ["a"].as_slice()), (&["a", "stale"], &["a", "b", "absent"])]
    {
        let staging = Staging::new(folder).unwrap();
        for name in ["a", "b"].iter() {
            staging.write(name, b"new").unwrap();
        }
        assert!(staging.commit(old, fresh).unwrap_err().to_string().contains("absent"));
        drop(staging);
        assert_eq!(listing(folder), ["a", "stale"]);
        assert_eq!([read(folder, "a"), read(folder, "stale")], ["old"; 2]);
    }
}

#[test]
fn an_abandoned_hidden_folder_is_cleared_but_not_one_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let running = Staging::new(folder.path()).unwrap();
    running.write("half", b"").unwrap();
    let abandoned = folder.path().join(".munus-unfinished-abc");
    fs::create_dir(&abandoned).unwrap();
    fill(folder.path(), &duel("a"));
    assert!(running.path("half").exists() && !abandoned.exists());
}

#[test]
fn a_large_file_is_ours_until_its_end_is_edited_even_by_the_first_releases_ledger() {
    const LENGTH: usize = 3 << 19;
    for (stamped, edited) in [(LENGTH, false), (LENGTH, true), (1 << 20, false), (1 << 20, true)] {
        let folder = tempfile::tempdir().unwrap();
        let rows = folder.path().join("trials.csv");
        let mut bytes = vec![b'1'; LENGTH];
        let ledger = format!("{:08x}-{LENGTH} trials.csv\n", crc32fast::hash(&bytes[..stamped]));
        bytes[LENGTH - 1] += u8::from(edited);
        fs::write(&rows, bytes).unwrap();
        fs::write(folder.path().join(".munus-files"), ledger).unwrap();
        if edited && stamped < LENGTH {
            let later = std::time::SystemTime::now() + std::time::Duration::from_secs(60);
            File::options().write(true).open(&rows).unwrap().set_modified(later).unwrap();
        }
        fill(folder.path(), &duel("a"));
        assert_eq!(rows.exists(), edited, "{stamped}");
    }
}

#[cfg(unix)]
#[test]
fn a_single_file_is_written_through_a_link() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("real"), "old").unwrap();
    std::os::unix::fs::symlink("real", folder.path().join("link")).unwrap();
    write_file(&folder.path().join("link"), "new").unwrap();
    assert_eq!((read(folder.path(), "real"), listing(folder.path()).len()), ("new".into(), 2));
}

/// Fills a folder with batches of rows, each with its variant and the index of its layout.
fn write_rows(path: &Path, format: RowFormat, layouts: &[RowLayout], batches: &[(&str, usize, Rows)]) {
    let mut folder = open(path);
    let sink = folder.sink(format).unwrap();
    let variants: Vec<_> = batches.iter().map(|batch| batch.0).collect();
    sink.begin(&variants, layouts).unwrap();
    for (variant, layout, rows) in batches {
        sink.write(variant, &layouts[*layout], rows.clone()).unwrap();
    }
    folder.finish(&Answer { charts: Vec::new(), ..duel("a") }, &[]).unwrap();
}

fn read_parquet(folder: &Path, name: &str) -> DataFrame {
    ParquetReader::new(File::open(folder.join(name)).unwrap()).finish().unwrap()
}

#[test]
fn rows_of_variants_with_different_columns_share_a_table() {
    let columns = [RowColumn::number("trial"), RowColumn::named("winner", ["=a", "b"]), RowColumn::number("purse")];
    let layouts = [2, 3].map(|count| RowLayout { table: "trials", columns: columns[..count].to_vec() });
    let batches = [("base", 0, vec![vec![1, 2], vec![0, -1]]), ("rich", 1, vec![vec![1], vec![1], vec![-5]])];
    let folder = tempfile::tempdir().unwrap();
    write_rows(folder.path(), RowFormat::Csv, &layouts, &batches);
    assert_eq!(read(folder.path(), "trials.csv"), "variant,trial,winner,purse\nbase,1,'=a,\nbase,2,,\nrich,1,b,-5\n");
    write_rows(folder.path(), RowFormat::Parquet, &layouts, &batches);
    let expected = df! {
        "variant" => ["base", "base", "rich"],
        "trial" => [1_i64, 2, 1],
        "winner" => [Some("=a"), None, Some("b")],
        "purse" => [None, None, Some(-5_i64)],
    };
    assert!(read_parquet(folder.path(), "trials.parquet").equals_missing(&expected.unwrap()));
}

#[test]
fn a_column_with_names_in_one_variant_holds_text_in_all() {
    let layouts = [RowColumn::number("=mood"), RowColumn::named("=mood", ["a, \"b\""])]
        .map(|column| RowLayout { table: "trials", columns: vec![column, RowColumn::number("variant")] });
    let place = tempfile::tempdir().unwrap();
    let batches = [("base", 0, vec![vec![7], vec![-1]]), ("@b", 1, vec![vec![0], vec![2]])];
    write_rows(place.path(), RowFormat::Csv, &layouts, &batches);
    assert_eq!(read(place.path(), "trials.csv"), "variant,'=mood,variant_\nbase,7,-1\n'@b,\"a, \"\"b\"\"\",2\n");
}

#[test]
fn parquet_keeps_extreme_numbers_and_empty_cells_over_many_row_groups() {
    const HEIGHT: usize = 250_001;
    let labels: Vec<String> = (0..300).map(|label| format!("é{label}")).collect();
    let columns = vec![RowColumn::number("n"), RowColumn::named("who", &labels), RowColumn::named("nobody", [""; 0])];
    let (layout, place) = (RowLayout { table: "trials", columns }, tempfile::tempdir().unwrap());
    let numbers: Vec<i64> = (0..HEIGHT).map(|row| [i64::MIN, i64::MAX, 0, row as i64][row / 700 % 4]).collect();
    let indices: Vec<i64> = (0..HEIGHT as i64).map(|row| row * row / 7 % 301 - 1).collect();
    let batches = ["a", "b", "c", "d"].map(|name| (name, 0, vec![numbers.clone(), indices.clone(), vec![-1; HEIGHT]]));
    write_rows(place.path(), RowFormat::Parquet, &[layout], &batches);

    let read = read_parquet(place.path(), "trials.parquet");
    assert_eq!((read.height(), read["nobody"].null_count()), (4 * HEIGHT, 4 * HEIGHT));
    for (part, variant) in [(0, "a"), (3, "d")] {
        let rows = read.slice((part * HEIGHT) as i64, HEIGHT);
        assert!(rows["variant"].str().unwrap().iter().all(|name| name == Some(variant)));
        assert!(rows["n"].i64().unwrap().iter().eq(numbers.iter().copied().map(Some)));
        let names = indices.iter().map(|&index| labels.get(index as usize).map(String::as_str));
        assert!(rows["who"].str().unwrap().iter().eq(names));
    }
}

#[test]
fn a_table_without_rows_still_has_its_columns() {
    let place = tempfile::tempdir().unwrap();
    let layouts = [RowLayout { table: "bouts", columns: vec![RowColumn::number("game")] }];
    write_rows(place.path(), RowFormat::Csv, &layouts, &[]);
    assert_eq!(read(place.path(), "bouts.csv"), "variant,game\n");
    write_rows(place.path(), RowFormat::Parquet, &layouts, &[]);
    assert_eq!(read_parquet(place.path(), "bouts.parquet").shape(), (0, 2));
}

#[test]
fn bins_hold_every_value_and_as_many_each() {
    let dots: Vec<Dot> =
        (1..=100).map(|face| Dot { x: 10.0 * f64::from(face), value: 1.0, low: 1.0, high: 1.0 }).collect();
    let Bins { bins, each, .. } = Bins::of(&dots, 30);
    assert_eq!((bins.len(), each, bins[0].holds, bins[0].middle), (25, 4, (10.0, 40.0), 25.0));
    assert!(bins.iter().all(|bin| bin.value == 4.0));
}
