//! Chapter 9: ambiguous Chinese adjectives, by the size of the window.

use anyhow::Result;
use sentira::{Analyzer, Classifier, Model, Recipe, Trainer, builtin, evaluate::predict_by};

use super::{Published, Tables, beside, markdown};
use crate::{
    bench::by_adjective,
    data::{Data, Row, dataset, dataset_with_targets, recipe},
};

const WINDOWS: [u8; 7] = [1, 2, 4, 8, 16, 22, 48];
const SET: &str = "zh-ambiguous-adjectives";

pub fn tables(data: &Data, _: &Published) -> Result<Tables> {
    // Weibo writes an emoticon as its name in square brackets.
    let bare = |text: &str| text.split('[').map(|part| part.split_once(']').map_or(part, |own| own.1)).collect();
    let posts = Vec::from_iter(
        data.corpus("zh-weibo-emoticons", "train")?.into_iter().map(|row| Row { text: bare(&row.text), ..row }),
    );
    let posts = dataset(&posts, None)?;
    let noisy = Trainer::new(builtin(), &posts, &recipe("emoticon-trigrams")?)?.fit(&posts.rows());
    let (train, test) = (dataset_with_targets(&data.corpus(SET, "train")?, None)?, data.corpus(SET, "test")?);
    let measure = |model: &Model, window: u8| -> Result<_> {
        let rows = dataset_with_targets(&test, Some(model.labels()))?;
        let analyzer =
            || Analyzer::new(model).with_window(window.into()).with_language("zh".parse().expect("it is a code"));
        Ok(by_adjective(
            &test,
            &predict_by(|| analyzer().expect("a trained model takes any language"), &rows, &rows.rows()),
        ))
    };
    let line = |window: u8| {
        let svm = recipe("svm")?;
        let classifiers = vec![Classifier { window: Some(window), ..svm.classifiers[0].clone() }];
        let own = Trainer::new(builtin(), &train, &Recipe { classifiers, ..svm })?.fit(&train.rows());
        Ok((window.to_string(), beside([measure(&noisy, window)?, measure(&own, window)?].concat(), &[])))
    };
    let header = ["Characters to each side", "From emoticons, micro", "macro", "Trained on the set, micro", "macro"];
    Ok(vec![("9.3", markdown(&header, WINDOWS.into_iter().map(line).collect::<Result<Vec<_>>>()?))])
}
