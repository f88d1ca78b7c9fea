//! `explain` and `info`.

use crate::{Folder, Run};

#[test]
fn explain_lists_the_weightiest_word_first() {
    let folder = Folder::with("unused", "");
    let run = Run::of(folder.command("explain"), "The soup was \u{1b}[2J disgusting");
    assert!(run.text().contains("negative: score -0.") && !run.text().contains('\u{1b}'));
    assert!(run.text().lines().nth(4).unwrap().ends_with("█ disgusting"), "{}", run.text());
    assert!(
        Run::of(folder.command("explain -"), "Das Wetter ist heute schlecht")
            .text()
            .starts_with("unsupported_language")
    );

    let mut coloured = folder.command("explain wonderful");
    coloured.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    assert!(Run::of(coloured, "").text().contains("\u{1b}[94mwonderful"));
}

#[test]
fn info_credits_every_source_under_its_terms() {
    let folder = Folder::with("copy.sentira", sentira::builtin().to_bytes());
    let run = folder.run("info");
    let (stated, unstated) = run.text().split_once("Sources with no stated terms").unwrap();
    for source in &sentira::builtin().card().sources {
        let section = if source.terms == sentira::Terms::Open { stated } else { unstated };
        assert!(section.contains(&format!("{}: {}", source.name, source.credit)), "{}", source.name);
    }
    assert!(run.text().starts_with(folder.run("info copy.sentira").text()));
    let json: serde_json::Value = serde_json::from_str(folder.run("info --json").text()).unwrap();
    assert_eq!(json["recipe"]["languages"][4], "zh");
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Folder::with("none", "").run(&format!("completions {shell}")).text().contains("translate-with"));
    }
}

#[test]
fn probabilities_hold_the_confidence_and_add_up() {
    let rows = crate::analyze("a.txt", "What a lovely day\nN/A\n", "--probabilities").rows();
    let shares = rows[0]["sentiment_probabilities"].as_object().unwrap();
    assert_eq!(shares["positive"], rows[0]["sentiment_confidence"]);
    assert!((shares.values().map(|own| own.as_f64().unwrap()).sum::<f64>() - 1.0).abs() < 0.001);
    assert!(rows[1]["sentiment_probabilities"].is_null());
}
