//! The OpenAPI document. What the code already lists is filled in from there.

use sentira_io::Shape;
use serde_json::{Map, Value, json};

use super::uploads::{Wanted, is_flag};
use crate::{fields::Lists, json::Spans};

pub fn document() -> Value {
    let mut document: Value = serde_json::from_str(include_str!("openapi.json")).expect("the document is JSON");
    document["info"]["version"] = env!("CARGO_PKG_VERSION").into();

    let all = Lists { probabilities: true, explain: true, sentences: true, emotions: true, aspects: true };
    let fields = document["components"]["schemas"]["Result"]["properties"].as_object_mut().expect("it has properties");
    for added in all.added("sentiment", sentira::builtin(), Spans(&[])) {
        fields.entry(added.name).or_insert(schema(&added.shape));
    }

    for (path, wanted) in [("columns", Wanted::Columns), ("report", Wanted::Report), ("scored", Wanted::Scored)] {
        let parameter = |name| {
            let kind = if is_flag(name) { "boolean" } else { "string" };
            json!({ "name": name, "in": "query", "required": name == "name", "schema": { "type": kind } })
        };
        let parameters = ["name"].into_iter().chain(wanted.options()).map(parameter);
        document["paths"][format!("/v1/table/{path}")]["post"]["parameters"] = parameters.collect();
    }
    document
}

fn schema(shape: &Shape) -> Value {
    let of_type = |name: &str| json!({ "type": [name, "null"] });
    match shape {
        Shape::Text => of_type("string"),
        Shape::Boolean => of_type("boolean"),
        Shape::Integer => of_type("integer"),
        Shape::Number => of_type("number"),
        Shape::List(item) => json!({ "type": "array", "items": schema(item) }),
        Shape::Object(members) => {
            let properties = Map::from_iter(members.iter().map(|(name, own)| (name.clone(), schema(own))));
            json!({ "type": ["object", "null"], "properties": properties })
        }
    }
}
