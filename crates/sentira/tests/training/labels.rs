//! Label columns as people fill them in.

use sentira::{LabelOptions, Labels, Task};

fn cells(column: &str) -> Vec<&str> {
    column.split('\n').collect()
}

fn infer(column: &str) -> Labels {
    Labels::infer(&cells(column), LabelOptions::default()).unwrap()
}

/// Each cell's labels, joined with `+`; `-` if it has none.
fn read(labels: &Labels, column: &str) -> String {
    let (targets, unknown) = labels.read(&cells(column)).unwrap();
    let names = [labels.names(), &unknown].concat();
    let named = |own: sentira::Target| Vec::from_iter(own.labels.iter().map(|label| &*names[label])).join("+");
    Vec::from_iter(targets.into_iter().map(|own| own.map_or("-".to_owned(), named))).join(" ")
}

#[test]
fn spellings_of_a_label_are_one_class() {
    let column = "Positive\n positive \nPOSITIVE\npositive\nnegative\nNega tive\nnegative\n\nNaN\nN/A";
    assert_eq!(read(&infer(column), column), "positive positive positive positive negative negative negative - - -");
    assert_eq!(read(&infer(column), "pos\nNégatif\nmixed"), "positive negative mixed");
    let column = "déçu\nde\u{301}c\u{327}u\nDéçu.\nｏｋ\nok\nok\ndéçu";
    assert_eq!(read(&infer(column), column), "déçu déçu déçu ok ok ok déçu");
    let column = "4\n4.0\n 4,0\n+4\n10\n-0\n0\n2.5";
    assert_eq!(infer(column).names(), ["0", "2.5", "4", "10"]);
    assert_eq!(read(&infer(column), column), "4 4 4 4 10 0 0 2.5");
}

#[test]
fn an_order_comes_from_numbers_names_or_the_user() {
    assert_eq!(infer("5\n1\n2").places(), Some(&[-1.0, -0.5, 1.0][..]));
    assert_eq!(infer("P+\nNEU\nvery_negative\nP").names(), ["very_negative", "NEU", "P", "P+"]);
    assert_eq!(infer("P+\nNONE\nN\nNEU").places(), Some(&[-0.5, 0.0, 0.0, 1.0][..]));
    assert_eq!(infer("joy\nanger\nNONE").places(), None);
    let order = ["Low", "mid", "high"].map(str::to_owned);
    let ordered = |column| Labels::infer(&cells(column), LabelOptions { order: &order, ..Default::default() });
    assert_eq!(ordered("high\nlow\nmid").unwrap().names(), ["low", "mid", "high"]);
    assert!(ordered("high\nlow\ntop").unwrap_err().to_string().contains("\"top\""));
}

#[test]
fn lists_make_a_multi_label_task() {
    for column in [
        "[\"joy\",\"love\"]\n[\"joy\"]\n[]\n[\"Love\"]",
        "['joy', 'love']\n['joy']\n[]\n['love']",
        "joy; love\njoy\n[]\nlove",
    ] {
        assert_eq!(
            (infer(column).task(), read(&infer(column), column)),
            (Task::MultiLabel, "joy+love joy  love".into())
        );
    }
    assert_eq!(infer("joy|love\njoy\nlove").task(), Task::MultiLabel);
    assert_eq!(infer("joy,love\njoy\nfear").task(), Task::MultiLabel);
    assert_eq!(infer("Yes, always\nNo, never\nMaybe").task(), Task::Classes);
    assert_eq!(infer("Yes, a lot\nYes, a little\nNo").task(), Task::Classes);
    assert_eq!(infer("[pos]\n[neg]").task(), Task::Classes);
}

#[test]
fn ratings_are_grouped_by_their_scale() {
    let grouped = |column, classes| {
        read(
            &Labels::infer(&cells(column), LabelOptions { classes: Some(classes), ..Default::default() }).unwrap(),
            column,
        )
    };
    assert_eq!(grouped("1\n2\n3\n4\n5", 2), "negative negative - positive positive");
    assert_eq!(grouped("1\n2\n3\n4\n5", 3), "negative negative neutral positive positive");
    assert_eq!(grouped("0\n3\n4\n6\n7\n10", 3), "negative negative neutral neutral positive positive");
    assert_eq!(grouped("3\n4\n5", 3), "neutral positive positive");
    assert_eq!(grouped("1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n1\n1", 5), "1 1 2 2 3 3 4 4 5 5 1 1");
    let continuous = Vec::from_iter((0..40).map(|step| format!("{}", f64::from(step) / 8.0))).join("\n");
    assert_eq!(infer(&continuous).task(), Task::Regression);
}

#[test]
fn ratings_may_be_spelt_out() {
    for column in
        ["1 star\n4 Stars\n5 stars", "1/5\n4/5\n5/5", "★☆☆☆☆\n★★★★☆\n★★★★★", "1 out of 5 stars\n4 out of 5\n5"]
    {
        let labels = infer(column);
        assert_eq!(labels.places(), Some(&[-1.0, 0.5, 1.0][..]), "{column}");
        assert_eq!((labels.names().join("\n"), read(&labels, "4.0")), (column.to_owned(), cells(column)[1].to_owned()));
    }
    assert_eq!(infer("neg\nNegative\nnegative\npos\npositive").names(), ["negative", "positive"]);
    assert_eq!(read(&Labels::polarities(), "very_negative\nP+\n👍"), "negative positive positive");
}

#[test]
fn one_odd_cell_does_not_decide_the_kind_of_model() {
    let (stars, names) = ("1\n2\n3\n4\n5\n".repeat(30), "positive\nnegative\n".repeat(75));
    let cases = [
        (&stars, "44", "far from the rest"),
        (&names, "postive", "slip for \"positive\""),
        (&names, "negative, positive", "two labels"),
    ];
    for (usual, odd, message) in cases {
        let infer = |task| Labels::infer(&cells(&format!("{usual}{odd}")), LabelOptions { task, ..Default::default() });
        assert!(infer(None).unwrap_err().to_string().contains(message) && infer(Some(Task::Classes)).is_ok(), "{odd}");
    }
    let bands = Labels::polarities().for_column(&cells(&format!("{stars}0"))).unwrap();
    assert_eq!(read(&bands, "0\n2\n3\n4"), "negative negative neutral positive");
}

#[test]
fn a_column_that_is_no_label_is_named_as_such() {
    let problem = |column: String| Labels::infer(&cells(&column), LabelOptions::default()).unwrap_err().to_string();
    let column = |cell: fn(usize) -> String| Vec::from_iter((0..300).map(cell)).join("\n");
    assert!(problem("good\nGOOD\n".into()).contains("every row has the label"));
    assert!(problem("1\n2\n3\n1,2\n2,3".into()).contains("two labels or a decimal"));
    assert!(problem("\n \nnull".into()).contains("empty in every row"));
    let ids: [fn(usize) -> String; 4] = [
        |row| row.to_string(),
        |row| format!("{}", 50_000 + row / 10),
        |row| format!("r-{row}"),
        |row| format!("so, text {}", row % 200),
    ];
    for id in ids {
        assert!(problem(column(id)).contains("looks like an id"));
    }
    assert!(
        problem(column(|row| if row == 7 { "five".into() } else { (row % 5).to_string() }))
            .contains("\"five\" is no number")
    );
}
