//! Chooses the lexicon that a recipe's features come from.

use std::sync::Arc;

use super::{TrainError, corpus::Corpus};
use crate::{
    lexicon::{Lexicon, Matcher},
    recipe::{NamedLexicon, Recipe},
};

/// `None` if the recipe takes nothing from one.
pub(super) fn matcher(corpus: &Corpus, recipe: &Recipe) -> Result<Option<Matcher>, TrainError> {
    if !recipe.needs_lexicon() {
        return Ok(None);
    }
    let mut lexicon = match &recipe.lexicon {
        Some(NamedLexicon { read: Some(lexicon), .. }) => lexicon.clone(),
        Some(NamedLexicon { name, .. }) => {
            let built_in = name.parse().ok().and_then(|language| corpus.base.lent_lexicon(language));
            built_in.ok_or_else(|| {
                TrainError(format!("the recipe's lexicon {name:?} is not built in and was not read; name its file with --lexicon"))
            })?
        }
        None => built_in(corpus).ok_or_else(|| {
            TrainError("no built-in lexicon is in the rows' language; make one with `sentira lexicon build`, and name it with --lexicon".into())
        })?,
    };
    if !recipe.strong.is_empty() {
        Arc::make_mut(&mut lexicon).strengthen(&corpus.base.text, recipe.strong.iter().map(String::as_str));
    }
    Ok(Some(Matcher::new(&corpus.base.text, lexicon)))
}

/// Those of the rows' languages, as one.
fn built_in(corpus: &Corpus) -> Option<Arc<Lexicon>> {
    let lexicon = |&class: &usize| corpus.base.lent_lexicon(*corpus.base.settings.languages.get(class)?);
    let classes = corpus.usual_classes();
    lexicon(&classes[0])?;
    Some(Arc::new(classes.iter().filter_map(lexicon).flat_map(|own| own.entries.clone()).collect()))
}
