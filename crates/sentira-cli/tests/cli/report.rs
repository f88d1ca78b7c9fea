//! `sentira report`, by its figures.

use std::fs;

use serde_json::{Value, json};

use super::{Folder, HOTELS};

const EVERYTHING: &str = "--date date --group hotel --rating stars";

fn report(contents: &str, flags: &str) -> Value {
    let run = Folder::with("in.csv", contents).run(format!("report in.csv --json {flags}").trim_end());
    serde_json::from_str(run.text()).unwrap()
}

fn texts(phrases: &Value) -> Vec<&str> {
    phrases.as_array().unwrap().iter().map(|phrase| phrase["text"].as_str().unwrap()).collect()
}

/// The example, with each row's date and stars rewritten.
fn respelt(rewrite: impl Fn([&str; 3], &str) -> [String; 2]) -> String {
    let rows = HOTELS.lines().skip(1).map(|line| {
        let cells: Vec<_> = line.splitn(4, ',').collect();
        let [date, stars] = rewrite([&line[..4], &line[5..7], &line[8..10]], cells[2]);
        format!("{date};{};{stars};{}\r\n", cells[1].to_owned() + " ", cells[3])
    });
    rows.fold("Guest reviews\r\n\r\nDate;Hotel;Stars;Review\r\n".to_owned(), |all, row| all + &row)
}

#[test]
fn the_counts_are_those_of_analyze() {
    let table =
        format!("{HOTELS}2025-12-31,Harbour,3,\n2025-12-31,,,Das Essen war leider viel zu salzig.\n,,,\n1,2,3,4,5\n");
    let report = report(&table, &format!("{EVERYTHING} --keep-going"));
    let rows = &report["rows"];
    let kinds = ["total", "scored", "empty", "unsupported_language", "bad", "left_out"].map(|kind| &rows[kind]);
    assert_eq!(kinds, [903, 900, 1, 1, 1, 1]);

    let labels = super::analyze("in.csv", HOTELS, "").column("sentiment");
    for share in report["overall"]["labels"].as_array().unwrap() {
        assert_eq!(share["rows"], labels.iter().filter(|&label| *label == share["label"]).count());
    }
    for parts in
        [&rows["languages"], &report["trend"]["periods"], &report["comparison"]["groups"], &report["ratings"]["steps"]]
    {
        assert_eq!(parts.as_array().unwrap().iter().map(|part| part["rows"].as_u64().unwrap()).sum::<u64>(), 900);
    }
}

#[test]
fn it_finds_what_the_example_was_made_to_hold() {
    let report = report(HOTELS, EVERYTHING);
    let [complaints, praise] = [0, 1].map(|side| texts(&report["themes"][side]["phrases"]));
    assert!(
        ["air conditioning", "thin walls", "no hot water", "parking fee"].iter().all(|own| complaints.contains(own)),
        "{complaints:?}"
    );
    assert!(["friendly staff", "sea view", "short walk"].iter().all(|own| praise.contains(own)), "{praise:?}");
    assert!(
        !complaints
            .iter()
            .chain(&praise)
            .any(|own| ["air", "the", "great", "terrible", "walls are so thin"].contains(own))
    );

    let walls = &report["themes"][0]["phrases"][complaints.iter().position(|&own| own == "thin walls").unwrap()];
    assert_eq!(walls["rows"], HOTELS.lines().filter(|line| line.to_lowercase().contains("walls")).count());
    for quote in walls["quotes"].as_array().unwrap() {
        let [start, end] = ["start", "end"].map(|key| quote["highlight"][key].as_u64().unwrap() as usize);
        let text = quote["text"].as_str().unwrap();
        assert!(["Thin walls", "walls are so thin"].contains(&&text[start..end]));
        assert!(HOTELS.lines().nth(quote["row"].as_u64().unwrap() as usize).unwrap().contains(text));
    }

    let (trend, groups) = (&report["trend"], &report["comparison"]["groups"]);
    let starts = trend["shifts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| &trend["periods"][own["period"].as_u64().unwrap() as usize]["name"]);
    assert_eq!(Vec::from_iter(starts), ["Jul 2025", "Sep 2025"]);
    assert_eq!(
        [texts(&trend["shifts"][0]["grew"])[0], texts(&trend["shifts"][1]["faded"])[0]],
        ["air conditioning"; 2]
    );
    assert_eq!([0, 1, 2].map(|rank| &groups[rank]["name"]), ["Harbour", "Old Town", "Airport"]);
    assert_eq!(texts(&groups[0]["themes"][1]["phrases"])[0], "sea view");

    let dissent = &report["minority"]["entities"][0];
    assert_eq!([&dissent["majority"], &dissent["quotes"][0]["label"]], ["positive", "negative"]);
    let slip = &report["ratings"]["high_but_negative"]["quotes"][0];
    assert_eq!([&slip["rating"], &slip["label"]], ["5", "negative"]);
}

#[test]
fn any_spelling_and_any_number_of_threads_give_the_same_figures() {
    let figures = |report: &Value| {
        json!([
            report["trend"]["periods"],
            report["themes"],
            report["comparison"]["groups"],
            report["ratings"]["steps"]
        ])
    };
    let clean = report(HOTELS, &format!("{EVERYTHING} --threads 1"));
    assert_eq!(report(HOTELS, &format!("{EVERYTHING} --threads 3")), clean);
    let european = respelt(|[year, month, day], stars| [format!("{day}.{month}.{year} 09:30"), format!("{stars},0")]);
    let american =
        respelt(|[year, month, day], stars| [format!("{month}/{day}/{}", &year[2..]), format!("{stars} stars")]);
    for table in [european, american] {
        assert_eq!(figures(&report(&table, EVERYTHING)), figures(&clean));
    }
}

#[test]
fn what_is_ambiguous_or_wrong_is_named() {
    let table = "day,stars,text\n03/04/2025,5,Lovely\n05/04/2025,five,Awful\n";
    let folder = Folder::with("in.csv", table);
    folder.run("report in.csv --date day -o out.html").fails_with(&[
        "\"day\"",
        "\"03/04/2025\" (row 1)",
        "--date-order",
    ]);
    folder.run("report in.csv --date stars -o out.html").fails_with(&["is no date"]);
    folder.run("report in.csv --rating stars -o out.html").fails_with(&["\"five\" (row 2) is no rating"]);
    folder.run("report in.csv --group shop").fails_with(&["no column \"shop\"", "--group"]);
    folder.run("report in.csv -o out.pdf").fails_with(&[".html or .json"]);
    folder.run("report in.csv -o out.json --uncertain out.json").fails_with(&["write to another file"]);
    folder.run("report in.csv --uncertain in.csv").fails_with(&["the output is the input"]);
    assert_eq!(folder.names(), ["in.csv"]);
    assert_eq!(report(table, "--date day --date-order mdy")["trend"]["periods"][0]["start"], "2025-03-03T00:00");
    Folder::with("in.csv", "id,text\n").run("report in.csv").fails_with(&["no rows"]);
}

#[test]
fn a_stray_date_does_not_stretch_the_trend() {
    let trend = &report(&format!("{HOTELS}1970-01-01,,,Lovely\nsoon,,,Lovely\n,,,Lovely\n"), "--date date")["trend"];
    assert_eq!(["outlying", "unreadable", "undated"].map(|kind| &trend[kind]), [1, 1, 1]);
    assert_eq!(trend["periods"].as_array().unwrap().len(), 12);
}

#[test]
fn the_least_certain_rows_go_round_to_train() {
    let folder = Folder::with("in.csv", HOTELS);
    folder.run("report in.csv -o out.html --uncertain rows.csv --uncertain-rows 60").text();
    let rows = folder.run("analyze rows.csv --output-format jsonl").rows();
    let confidences: Vec<_> = rows.iter().map(|row| row["sentiment_confidence"].as_f64().unwrap()).collect();
    let all = super::analyze("in.csv", HOTELS, "").column("sentiment_confidence");
    assert!(rows.len() == 60 && confidences.is_sorted() && all.iter().all(|own| own.as_f64() >= Some(confidences[0])));

    let export = fs::read_to_string(folder.path("rows.csv")).unwrap();
    let filled = export.replace(",,negative", ",chase,negative").replace(",,", ",close,");
    fs::write(folder.path("rows.csv"), filled).unwrap();
    folder.run("train rows.csv --label label -o own.sentira").text();
    let own: Value = serde_json::from_str(
        folder.run("report in.csv --model own.sentira --date date --group hotel -o own.html --json").text(),
    )
    .unwrap();
    assert!(own["overall"]["net"].is_null() && own["minority"].is_null());
    assert!(
        own["themes"]
            .as_array()
            .unwrap()
            .iter()
            .any(|theme| theme["label"] == "chase" && !texts(&theme["phrases"]).is_empty())
    );
    folder.run("report in.csv --model own.sentira --rating stars").fails_with(&["leave out --rating"]);
}

#[test]
fn phrases_are_found_in_every_language() {
    let cases = [
        (
            "No funciona el ascensor, fatal.|El ascensor no funciona nunca.",
            "Un hotel precioso, me encanta.",
            "ascensor",
        ),
        (
            "Aucune réponse, c'est honteux.|Toujours pas de réponse, nul.",
            "Un conseiller très aimable, merci.",
            "réponse",
        ),
        ("Ужас, не приходит смс.|Смс не приходят, кошмар.", "Отличное удобное приложение, спасибо.", "смс"),
        ("送餐太慢了，差评。|送餐太慢，很失望。", "味道很好，非常满意。", "送餐太慢"),
    ];
    for (complaints, praise, word) in cases {
        let report = report(
            &format!("text\n{}", format!("{}\n{praise}\n{praise}\n", complaints.replace('|', "\n")).repeat(6)),
            "",
        );
        let phrases = &report["themes"][0]["phrases"];
        assert!(texts(phrases)[0].contains(word) && phrases[0]["rows"] == 12, "{phrases}");
    }
}

#[test]
fn the_page_stays_small_whatever_the_cells_hold() {
    let row = |row: usize| {
        let (opinion, junk) =
            (["Awful broken", "Lovely wonderful"][usize::from(row % 200 % 7 < 1 + row % 200 % 5)], "<&".repeat(1500));
        format!(
            "{}-01-01,{}{junk},{},{opinion} item{} {junk}\n",
            1900 + row % 200,
            row % 97,
            1 + row % 5,
            if row.is_multiple_of(59) { "x parking" } else { ["x", "y", "z"][row % 3] }
        )
    };
    let folder =
        Folder::with("in.csv", (0..600).map(row).fold("date,hotel,stars,text\n".to_owned(), |all, row| all + &row));
    let page = folder.run(&format!("report in.csv --lang en --topics parking {EVERYTHING}"));
    assert!((50_000..1_000_000).contains(&page.text().len()), "{}", page.text().len());
}

#[test]
fn a_table_of_complaints_has_its_phrases() {
    let report = report(&format!("text\n{}", "Awful broken air conditioning\nTerrible parking fee\n".repeat(40)), "");
    assert_eq!(texts(&report["themes"][0]["phrases"]).len(), 2);
}

#[test]
fn groups_make_no_finding_and_hide_no_phrase_by_chance() {
    let dealt = |seed: usize| {
        let name = |row: usize| {
            ["Sea Breeze".to_owned(), "Park View".to_owned()].get(row).cloned().unwrap_or(format!("g{row}"))
        };
        let rows = HOTELS.lines().skip(1).enumerate().map(|(row, line)| {
            format!("{},{line}\n", name(fastrand::Rng::with_seed((1000 * seed + row) as u64).usize(..30)))
        });
        let table = rows.fold("group,date,hotel,stars,review\n".to_owned(), |all, row| all + &row);
        Folder::with("in.csv", table).run("report in.csv --group group")
    };
    let runs: Vec<_> = (1..=10).map(dealt).collect();
    assert!(runs.iter().filter(|run| run.stderr.contains("is clearly ahead")).count() >= 9);
    assert!(runs[0].text().contains("<bdi>sea view</bdi>"));
}
