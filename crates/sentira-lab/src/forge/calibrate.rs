//! Fits each language's temperature on dev splits. Restricted sets take no part.

use anyhow::Result;
use sentira_core::{
    evaluate::confidence_loss,
    model::{Model, Recipe},
};

use crate::data::{Data, IN_DOMAIN, Split, UNSEEN, outcomes};

/// The recipe with the temperatures under which confidence best predicts being right.
pub fn fit(recipe: &Recipe, data: &Data, model: impl Fn(Recipe) -> Model) -> Result<Recipe> {
    let mut temperatures = Vec::new();
    for language in &recipe.languages {
        let mut rows = Vec::new();
        for name in IN_DOMAIN.iter().chain([&UNSEEN]).filter(|name| name.starts_with(language.as_str())) {
            rows.extend(data.labelled(name, Split::Dev)?);
        }
        let costed = (14..=32).map(|step| {
            let temperature = f64::from(step) / 20.0;
            let model = model(Recipe { temperatures: vec![temperature; recipe.languages.len()], ..recipe.clone() });
            (confidence_loss(&outcomes(&model, &rows)), temperature)
        });
        temperatures.extend(costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, temperature)| temperature));
    }
    Ok(Recipe { temperatures, ..recipe.clone() })
}
