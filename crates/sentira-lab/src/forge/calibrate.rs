//! Fits each language's temperature on dev splits. Restricted sets take no part.

use anyhow::Result;
use sentira_core::{
    evaluate::confidence_loss,
    model::{Model, NetworkSettings},
};

use crate::data::{Data, IN_DOMAIN, Split, UNSEEN, outcomes};

/// The recipe with the temperatures under which confidence best predicts being right.
pub fn fit(recipe: &NetworkSettings, data: &Data, model: impl Fn(NetworkSettings) -> Model) -> Result<NetworkSettings> {
    let mut temperatures = Vec::new();
    for language in &recipe.languages {
        let mut rows = Vec::new();
        for name in IN_DOMAIN.iter().chain([&UNSEEN]).filter(|name| name.starts_with(language.as_str())) {
            rows.extend(data.labelled(name, Split::Dev)?);
        }
        let costed = (14..=32).map(|step| {
            let temperature = f64::from(step) / 20.0;
            let model =
                model(NetworkSettings { temperatures: vec![temperature; recipe.languages.len()], ..recipe.clone() });
            Ok((confidence_loss(&outcomes(&model, &rows)?), temperature))
        });
        temperatures.extend(
            costed
                .collect::<Result<Vec<_>>>()?
                .into_iter()
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, temperature)| temperature),
        );
    }
    Ok(NetworkSettings { temperatures, ..recipe.clone() })
}
