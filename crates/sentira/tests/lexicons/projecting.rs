use sentira::{
    builtin,
    lexicon::{Dictionary, Projection, Route, merge},
};

use crate::{read, scores};

const PAIRS: &str = "en\tes\tpos\nalarming\talarmante\tadj\nwinner\tganador\tn\nterrify\taterrorizar\tv\nhappy\tfeliz; contento\tadj\n\
    fine\tbueno\tadj\nfine\tmulta (f)\tn\ncool\tgenial\tadj\ncool\tfrío\tadj\ncold\tfrío\tadj\nthe house\tla casa\tn\n\
    mean\tmezquino\tadj\nmean\tmedio\tadj\nmiddle\tmedio\tn\nhalf\tmedio\tn\nmedium\tmedio\tn\nwicked\tmalvado, estupendo\tadj\n";
const ENGLISH: &str = "term\tscore\tpos\nalarmingly\t-1\nwinners\t1\nterrified\t-2\nhappily\t1\nfine\t1\tadj\ncool\t1\ncold\t-1\n\
    mean\t-1\nwicked\t-1\nzesty\t1\nhalf\t0\n";

fn project(evidence: Option<&sentira::Model>) -> Projection {
    let mut dictionary = Dictionary::default();
    assert_eq!(dictionary.add(PAIRS, [None, None]).unwrap(), []);
    Projection::new(builtin(), &read(ENGLISH), &dictionary, evidence).unwrap()
}

#[test]
fn fallbacks_reach_plurals_participles_and_adverbs() {
    let projection = project(None);
    let expected = [
        ("alarmantemente", -1.0),
        ("genial", 1.0),
        ("bueno", 1.0),
        ("contentamente", 1.0),
        ("felizmente", 1.0),
        ("mezquino", -1.0),
        ("aterrorizar", -2.0),
        ("estupendo", -1.0),
        ("malvado", -1.0),
        ("ganador", 1.0),
    ];
    assert_eq!(scores(&projection.lexicon()), expected);
    let doubted = projection.candidates.iter().filter(|own| !own.keep);
    assert!(doubted.map(|own| (own.term.as_str(), own.support)).eq([("frío", 0.0), ("medio", 0.25)]));
    assert_eq!((projection.coverage.terms, projection.coverage.translated), (10, 9));
    assert_eq!(projection.coverage.routes[Route::Lemma.as_str()], 2);
}

#[test]
fn evidence_ranks_translations_and_drops_one_that_turned() {
    for evidence in [builtin(), &builtin().of_lexicon(read("estupendo\t2\nmalvado\t-1\n"))] {
        let candidates = project(Some(evidence)).candidates;
        let wicked = candidates.iter().filter(|own| own.sources == ["wicked"]);
        assert!(wicked.map(|own| (own.term.as_str(), own.keep)).eq([("malvado", true), ("estupendo", false)]));
    }
}

#[test]
fn a_later_list_overrules_and_strong_words_weigh_more() {
    let mut merged = merge(builtin(), &[read("Guay\t-1\nodiar\t-1\nvago\t-1\nvago\t0\n"), read("guay\t1\n")]);
    assert_eq!(merged.strengthen(builtin().text_tables(), ["ODIAR", "adorar"]), ["adorar"]);
    assert_eq!(scores(&merged), [("guay", 1.0), ("odiar", -1.6), ("vago", -0.5)]);
}
