//! A second model, which answers where the first is least sure.

use std::sync::Arc;

use super::{Model, Ruling};
use crate::labels::Labels;

#[derive(Clone)]
pub(crate) struct Escalation {
    pub model: Arc<Model>,
    /// It takes the texts whose confidence is under this.
    pub below: f64,
}

/// Two models of which one cannot answer for the other.
#[derive(Debug, thiserror::Error)]
#[error("{second} has the labels {}, and {first} has {}", listed(&labels[1]), listed(&labels[0]))]
pub struct EscalationError {
    first: String,
    second: String,
    labels: Box<[Labels; 2]>,
}

fn listed(labels: &Labels) -> String {
    let names = Vec::from_iter(labels.names().iter().take(12).map(|name| format!("{name:.40}")));
    names.join(", ") + if labels.names().len() > names.len() { " and more" } else { "" }
}

impl Model {
    /// The same model, but passing to `second` the texts that it refuses or whose confidence is under `below`.
    /// Answers have this one's labels and follow its rules. The second model is not saved with it.
    pub fn escalating(&self, second: &Self, below: f64) -> Result<Self, EscalationError> {
        let mut second = Self { escalation: None, ..second.clone() };
        let order = second.labels.matching(&self.labels).filter(|order| order.is_sorted() || second.reorder(order));
        order.ok_or_else(|| EscalationError {
            first: self.card.name.clone(),
            second: second.card.name.clone(),
            labels: [self.labels.clone(), second.labels.clone()].into(),
        })?;
        second.labels = self.labels.clone();
        if let Some(ruling) = &self.ruling {
            second.ruling = Some(Ruling::new(ruling.cascade.clone(), &self.labels));
            if second.parsers.0.is_empty() {
                second.parsers = self.parsers.clone();
            }
        }
        Ok(Self { escalation: Some(Escalation { model: second.into(), below }), ..self.clone() })
    }

    /// Puts a transformer's outputs in another order; says no if it is none.
    fn reorder(&mut self, order: &[usize]) -> bool {
        let is_transformer = self.encoder().is_some() && self.card.training.is_none();
        let Some(trained) = self.trained.as_mut().filter(|_| is_transformer) else { return false };
        for weights in trained.linear.layout.encoded.chunks_mut(self.labels.outputs()) {
            let new = if let [only] = weights { vec![-*only] } else { order.iter().map(|&old| weights[old]).collect() };
            weights.copy_from_slice(&new);
        }
        true
    }

    /// The model that answers where it is unsure.
    pub fn escalation(&self) -> Option<&Self> {
        Some(&self.escalation.as_ref()?.model)
    }

    /// The confidence under which `share` of its held-out rows fell. With no such record, confidence is
    /// taken to be spread evenly from chance to one.
    pub fn confidence_at(&self, share: f64) -> f64 {
        let even = [1.0 / self.labels.names().len() as f64, 1.0];
        let known =
            self.card.training.as_ref().map(|own| &own.confidences[..]).filter(|own| own.len() > 1).unwrap_or(&even);
        let place = share.min(1.0) * (known.len() - 1) as f64;
        match known.get(place as usize..place as usize + 2) {
            _ if share <= 0.0 => 0.0,
            Some(&[low, high]) => low + place.fract() * (high - low),
            _ => f64::INFINITY,
        }
    }

    /// The same model under another name.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.card.name = name.into();
        self
    }
}
