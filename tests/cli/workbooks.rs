//! Rosters and sheets of results in `.xlsx` and `.ods`.

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::desk::{Desk, Done};

const HEADING: &str = "Stable|Name|Type|Skill|Health|Notes";
const CLEAN: &str =
    "stable,name,type,skill,health\nCapua,Léon,velite,29,40\nCapua,Felix,velite,7,\nRoma,Verus,secutor,100,";
/// Cells are parted by `|`. See [`xlsx_cell`] for those that are not plain text.
const MEN: &str = "Capua|Léon|velite|%0.29|40\nCapua|Felix|velite|=7\nRoma|Verus|secutor|%1";

fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        archive.start_file(name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// `%` is a percentage, `=` a formula with its value if it has one, `@` a date, `#` an error, `~` struck out, and `<`
/// is XML as it stands.
fn xlsx_cell(cell: &str) -> String {
    match cell.split_at_checked(1).unwrap_or(("", cell)) {
        ("", "") => "<c/>".to_owned(),
        ("<", _) => cell.to_owned(),
        ("%", share) => format!("<c s='1'><v>{share}</v></c>"),
        ("=", value) => format!("<c><f>3+4</f><v>{value}</v></c>"),
        ("@", _) => "<c s='2'><v>45356</v></c>".to_owned(),
        ("#", _) => format!("<c t='e'><f>1/0</f><v>{cell}</v></c>"),
        ("~", text) => format!("<c s='3' t='inlineStr'><is><t>{text}</t></is></c>"),
        _ if cell.parse::<f64>().is_ok() => format!("<c><v>{cell}</v></c>"),
        _ => format!("<c t='inlineStr'><is><t>{cell}</t></is></c>"),
    }
}

fn ods_cell(cell: &str) -> String {
    let (attributes, text) = match cell.split_at_checked(1).unwrap_or(("", cell)) {
        ("", "") => (String::new(), ""),
        ("<", _) => return cell.to_owned(),
        ("%", share) => (format!("office:value-type='percentage' office:value='{share}'"), ""),
        ("=", "") => ("table:formula='of:=3+4'".to_owned(), ""),
        ("=", value) => (format!("table:formula='of:=3+4' office:value-type='float' office:value='{value}'"), ""),
        ("@", _) => ("office:value-type='date' office:date-value='2024-03-05'".to_owned(), ""),
        ("#", _) => ("office:value-type='string' calcext:value-type='error'".to_owned(), cell),
        ("~", text) => ("table:style-name='struck' office:value-type='string'".to_owned(), text),
        _ if cell.parse::<f64>().is_ok() => (format!("office:value-type='float' office:value='{cell}'"), ""),
        _ => ("office:value-type='string'".to_owned(), cell),
    };
    format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>")
}

fn rows(table: &str, tag: &str, cell: fn(&str) -> String) -> String {
    let row = |row: &str| match row.starts_with(&format!("<{tag} ")) {
        true => row.to_owned(),
        false => format!("<{tag}>{}</{tag}>", row.split('|').map(cell).collect::<String>()),
    };
    table.lines().map(row).collect()
}

/// Each worksheet's name and cells. One named `hidden` is so. `merged` is an area of each.
fn xlsx_with(worksheets: &[(&str, &str)], merged: &str) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut parts, mut sheets, mut links) = (Vec::new(), String::new(), String::new());
    for (id, (name, table)) in (1..).zip(worksheets) {
        let state = if *name == "hidden" { "hidden" } else { "visible" };
        sheets += &format!("<sheet name='{name}' sheetId='{id}' state='{state}' r:id='r{id}'/>");
        links += &format!("<Relationship Id='r{id}' Type='{TYPES}/worksheet' Target='worksheets/{id}.xml'/>");
        let merged = (!merged.is_empty()).then(|| format!("<mergeCells><mergeCell ref='{merged}'/></mergeCells>"));
        let (rows, merged) = (rows(table, "row", xlsx_cell), merged.unwrap_or_default());
        let text = format!("<worksheet><sheetData>{rows}</sheetData>{merged}</worksheet>");
        parts.push((format!("xl/worksheets/{id}.xml"), text));
    }
    let styles = "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='0&quot;%&quot;'/></numFmts>\
        <fonts><font/><font><strike/></font></fonts><cellXfs><xf numFmtId='0'/><xf numFmtId='9'/><xf numFmtId='14'/>\
        <xf numFmtId='0' fontId='1'/><xf numFmtId='164'/></cellXfs></styleSheet>";
    let root = format!("<Relationship Id='r' Type='{TYPES}/officeDocument' Target='xl/workbook.xml'/>");
    let others = [
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        ("xl/workbook.xml", format!("<workbook xmlns:r='{TYPES}'><sheets>{sheets}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
        ("xl/styles.xml", styles.to_owned()),
        ("xl/sharedStrings.xml", format!("<sst><si><t>{}</t></si></sst>", "long ".repeat(6000))),
    ];
    parts.extend(others.map(|(name, text)| (name.to_owned(), text)));
    zipped(&parts)
}

fn xlsx(worksheets: &[(&str, &str)]) -> Vec<u8> {
    xlsx_with(worksheets, "")
}

fn ods(worksheets: &[(&str, &str)]) -> Vec<u8> {
    let table = |(name, table): &(&str, &str)| {
        let rows = rows(table, "table:table-row", ods_cell);
        format!("<table:table table:name='{name}' table:style-name='{name}'>{rows}</table:table>")
    };
    let content = format!(
        "<office:document-content><style:style style:name='hidden'><style:table-properties table:display='false'/>\
         </style:style><style:style style:name='struck'><style:text-properties style:text-line-through-style='solid'/>\
         </style:style>{}</office:document-content>",
        worksheets.iter().map(table).collect::<String>()
    );
    let parts = [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet".to_owned()),
        ("META-INF/manifest.xml", "<manifest:manifest/>".to_owned()),
        ("content.xml", content),
    ];
    zipped(&parts.map(|(name, text)| (name.to_owned(), text)))
}

type Save = fn(&[(&str, &str)]) -> Vec<u8>;
const FORMATS: [Save; 2] = [xlsx, ods];

fn desk(roster: impl AsRef<[u8]>) -> Desk {
    let desk = Desk::with("it.toml", "kind = 'campaign'\ncampaign = { roster = 'men', games = 2, berths = 2 }");
    desk.write("men", roster);
    desk
}

fn card(roster: impl AsRef<[u8]>) -> Done {
    desk(roster).munus("card it.toml --trials 200 --format json")
}

#[track_caller]
fn figures(roster: impl AsRef<[u8]>) -> Value {
    card(roster).exits(0).json()["metrics"].clone()
}

fn roster() -> String {
    format!("{HEADING}\n{MEN}")
}

#[test]
fn a_workbook_gives_the_figures_of_its_csv() {
    let clean = figures(CLEAN);
    assert_ne!(figures(CLEAN.replace("29", "28")), clean, "a changed cell must show");
    let unread = "Capua|Léon|velite|%0.29|40|=|@\nCapua|Felix|velite|7||#DIV/0!|#N/A\nRoma|Verus|secutor|%1";
    for save in FORMATS {
        assert_eq!(figures(save(&[("Men", &roster())])), clean);
        assert_eq!(figures(save(&[("Men", &format!("Our men\n\n{HEADING}|Joined\n{unread}"))])), clean);
        let old = roster().replace("40", "10");
        let sheets = [("About", "Name|Type\nour|table"), ("hidden", &old), ("Men", &roster()), ("Blank", HEADING)];
        assert_eq!(figures(save(&sheets)), clean);
    }
    let as_text = roster().replace("%0.29", "<c s='4'><v>29</v></c>");
    assert_eq!(figures(xlsx(&[("Men", &as_text)])), clean);
}

#[test]
fn a_cell_that_is_read_must_say_one_thing() {
    for save in FORMATS {
        for (from, to, words) in [
            ("%0.29", "0.29", "must be a whole number"),
            ("%0.29", "%0.295", "`29.5%`"),
            ("%0.29", "=", "never worked out"),
            ("40", "%0.4", "is given in percent"),
            ("40", "@", "column health holds a date"),
            ("40", "=", "never worked out"),
            ("Léon", "#REF!", "column name holds a spreadsheet's error"),
            ("Léon", "~Léon", "struck out"),
        ] {
            card(save(&[("Men", &format!("Title\n\n{}", roster().replace(from, to)))]))
                .refused(&["men:4:", "row 4", words]);
        }
    }
}

#[test]
fn two_worksheets_that_may_be_the_roster_are_refused() {
    for save in FORMATS {
        card(save(&[("May", &roster()), ("June", &roster().replace("Skill", "Skil"))])).refused(&["`May` and `June`"]);
        card(save(&[("hidden", &roster()), ("About", "our table")])).refused(&["no worksheet", "stable, name"]);
    }
}

#[test]
fn a_merged_cell_holds_for_its_rows_but_not_for_two_columns() {
    let (clean, gap) = (figures(CLEAN), roster().replace("Felix|velite", "Felix|"));
    assert_eq!(figures(xlsx_with(&[("Men", &gap)], "C2:C3")), clean);
    let spanning = |cell: &str, way: &str| {
        ods_cell(cell).replace("-cell office", &format!("-cell table:number-{way}-spanned='2' office"))
    };
    assert_eq!(figures(ods(&[("Men", &gap.replace("velite", &spanning("velite", "rows")))])), clean);
    card(xlsx_with(&[("Men", &roster())], "D3:E3")).refused(&["row 3, column skill is merged"]);
    card(ods(&[("Men", &roster().replace("=7", &spanning("7", "columns")))]))
        .refused(&["row 3, column skill is merged"]);
}

#[test]
fn a_small_workbook_cannot_stand_for_a_huge_one() {
    let with = |save: Save, rows: &str| card(save(&[("Men", &format!("{}\n{rows}", roster()))]));
    for save in FORMATS {
        with(save, &"x".repeat(1_000_000)).refused(&["1 MB", "unpacked"]);
    }
    let parts: Vec<_> = (0..9).map(|part| (format!("{part}.xml"), " ".repeat(999_999))).collect();
    card(zipped(&parts)).refused(&["8 MB", "unpacked"]);
    with(xlsx, &"<c t='s'><v>0</v></c>\n".repeat(40)).refused(&["1 MB of text"]);
    with(xlsx, "<row r='1048576'><c r='XFD1048576'><v>1</v></c></row>").refused(&["row 1048576"]);

    let repeated = |rows: u32, columns: u32, value: &str| {
        let cell = format!("<table:table-cell table:number-columns-repeated='{columns}' {value}/>");
        format!("<table:table-row table:number-rows-repeated='{rows}'>{cell}</table:table-row>")
    };
    with(ods, &repeated(1_048_572, 16_384, "")).exits(0);
    with(ods, &repeated(6000, 16_000, "office:value='1'")).refused(&["1,000,000 cells"]);
    with(ods, &repeated(9000, 100, "office:value='1'")).refused(&["8 MB"]);
    with(ods, &format!("{}\nfar", repeated(1_000_000, 1, ""))).refused(&["1,000,000 cells", "row 1000005"]);
}

#[test]
fn a_damaged_workbook_is_refused() {
    for save in FORMATS {
        let whole = save(&[("Men", &roster())]);
        card(&whole[..whole.len() / 2]).refused(&["cannot read `men` as a workbook", "save it again"]);
    }
}

#[test]
fn one_workbook_may_hold_the_roster_and_the_results() {
    let results =
        "First|Second|Winner|Ending|First wounds|Second wounds|Spared\nLéon|Verus|Léon|yielded|%0.07|%0.58|yes";
    for save in FORMATS {
        let desk = desk(save(&[("Results", results), ("Men", &roster())]));
        desk.munus("record it.toml men --out one --bouts-only --trials 9 --strict").ok();
        let next = desk.read("one/roster.csv");
        assert!(
            next.contains("Capua,Léon,velite,31,40,,7,") && next.contains("Roma,Verus,secutor,101,,,58,"),
            "{next}"
        );
    }
}
