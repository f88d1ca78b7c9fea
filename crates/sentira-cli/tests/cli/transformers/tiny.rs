//! A tiny classifier of each family, with made-up weights.

use std::{fs, path::Path};

use serde_json::{Map, Value, json};

pub const FAMILIES: [&str; 4] = ["bert", "distilbert", "roberta", "xlm-roberta"];
const WIDTH: usize = 24;
const INNER: usize = 40;
const WORDS: &str = "the a was is and not good bad great awful food room staff very i love hate it";

pub fn labels(family: &str) -> &'static [&'static str] {
    match family {
        "bert" => &["1 star", "2 stars", "3 stars", "4 stars", "5 stars"],
        "distilbert" => &["POSITIVE", "NEGATIVE"],
        "roberta" => &["neutral", "positive", "negative"],
        _ => &["joy", "anger", "fear"],
    }
}

pub fn write(family: &str, folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    let save = |name: &str, text: String| fs::write(folder.join(name), text).unwrap();
    let words = tokenizer(family, save);
    let (class, positions) = match family {
        "bert" => ("Bert", 32),
        "distilbert" => ("DistilBert", 32),
        "roberta" => ("Roberta", 34),
        _ => ("XLMRoberta", 34),
    };
    let mut config = match family {
        "distilbert" => json!({ "dim": WIDTH, "hidden_dim": INNER, "n_heads": 2, "n_layers": 2, "activation": "relu" }),
        _ => json!({
            "hidden_size": WIDTH, "intermediate_size": INNER, "num_attention_heads": 2, "num_hidden_layers": 2,
            "hidden_act": if family == "roberta" { "gelu_new" } else { "gelu" }, "layer_norm_eps": 1e-5, "type_vocab_size": 2,
        }),
    };
    config["model_type"] = json!(family);
    config["architectures"] = json!([format!("{class}ForSequenceClassification")]);
    (config["vocab_size"], config["max_position_embeddings"]) = (json!(words), json!(positions));
    config["id2label"] =
        Map::from_iter(labels(family).iter().zip(0..).map(|(name, id)| (format!("{id}"), json!(name)))).into();
    config["problem_type"] = json!((family == "xlm-roberta").then_some("multi_label_classification"));
    save("config.json", config.to_string());
    fs::write(folder.join("model.safetensors"), safetensors(&shapes(family, words, positions))).unwrap();
}

/// Each family has another kind of file. Returns how many tokens it has.
fn tokenizer(family: &str, save: impl Fn(&str, String)) -> usize {
    let (letters, words) =
        ((b'!'..=b'~').map(|own| char::from(own).to_string()), WORDS.split(' ').filter(|own| own.len() > 1));
    let special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"].map(str::to_owned).into_iter();
    match family {
        "roberta" => {
            let tokens = Vec::from_iter(
                special.chain(letters).chain(["Ġ", "th", "the", "Ġthe", "oo", "ood"].map(str::to_owned)),
            );
            // Byte-level tokenisers spell each other byte with one of these.
            let others = ('¡'..='Ń').filter(|&own| own != 'Ġ' && own != '\u{ad}').map(String::from);
            let tokens = Map::from_iter(tokens.into_iter().chain(others).zip(0..).map(|(own, id)| (own, json!(id))));
            save("vocab.json", json!(tokens).to_string());
            save("merges.txt", "#version: 0.2\nt h\nth e\nĠ the\no o\noo d\n".into());
            tokens.len()
        }
        "xlm-roberta" => {
            let pieces = letters.chain(["▁".into()]).chain(words.map(|own| format!("▁{own}")));
            let tokens = Vec::from_iter(
                special.clone().chain(pieces).zip(0..).map(|(own, id)| (own, -1.0 - f64::from(id) / 100.0)),
            );
            let added = special.zip(0..).map(|(own, id)| {
                json!({ "id": id, "content": own, "special": true, "normalized": false, "single_word": false, "lstrip": false, "rstrip": false })
            });
            let spaces = json!({ "type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": true });
            let tokenizer = json!({
                "version": "1.0", "added_tokens": Vec::from_iter(added),
                "truncation": { "max_length": 8, "stride": 0, "strategy": "LongestFirst", "direction": "Right" },
                "pre_tokenizer": { "type": "Sequence", "pretokenizers": [{ "type": "WhitespaceSplit" }, spaces] },
                "post_processor": { "type": "BertProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2] },
                "model": { "type": "Unigram", "unk_id": 3, "vocab": tokens },
            });
            save("tokenizer.json", tokenizer.to_string());
            tokens.len()
        }
        _ => {
            let special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"].map(str::to_owned).into_iter();
            let tokens = Vec::from_iter(
                special.chain(letters).chain(('a'..='z').map(|own| format!("##{own}"))).chain(words.map(str::to_owned)),
            );
            save("vocab.txt", tokens.join("\n") + "\n");
            save("tokenizer_config.json", json!({ "do_lower_case": family == "bert" }).to_string());
            tokens.len()
        }
    }
}

fn shapes(family: &str, words: usize, positions: usize) -> Vec<(String, Vec<usize>)> {
    let prefix = family.trim_start_matches("xlm-");
    let (stack, parts) = match family {
        "distilbert" => (
            "transformer",
            "attention.q_lin attention.k_lin attention.v_lin attention.out_lin ffn.lin1 ffn.lin2 sa_layer_norm output_layer_norm",
        ),
        _ => (
            "encoder",
            "attention.self.query attention.self.key attention.self.value attention.output.dense \
             intermediate.dense output.dense attention.output.LayerNorm output.LayerNorm",
        ),
    };
    let head = match family {
        "bert" => ["bert.pooler.dense", "classifier"],
        "distilbert" => ["pre_classifier", "classifier"],
        _ => ["classifier.dense", "classifier.out_proj"],
    };
    let square: &[usize] = &[WIDTH, WIDTH];
    let sizes = [square, square, square, square, &[INNER, WIDTH], &[WIDTH, INNER], &[WIDTH], &[WIDTH]];
    let layer = |index| {
        parts
            .split(' ')
            .zip(sizes)
            .map(move |(part, size)| (format!("{prefix}.{stack}.layer.{index}.{part}"), size.to_vec()))
    };
    let others = [
        (format!("{prefix}.embeddings.LayerNorm"), vec![WIDTH]),
        (head[0].to_owned(), square.to_vec()),
        (head[1].to_owned(), vec![labels(family).len(), WIDTH]),
    ];
    let pairs = (0..2)
        .flat_map(layer)
        .chain(others)
        .flat_map(|(name, size)| [(format!("{name}.bias"), vec![size[0]]), (format!("{name}.weight"), size)]);
    let tables = [("word", words), ("position", positions), ("token_type", 2)]
        .into_iter()
        .take(if family == "distilbert" { 2 } else { 3 });
    pairs
        .chain(tables.map(|(kind, rows)| (format!("{prefix}.embeddings.{kind}_embeddings.weight"), vec![rows, WIDTH])))
        .collect()
}

fn safetensors(shapes: &[(String, Vec<usize>)]) -> Vec<u8> {
    let (mut header, mut data, mut state) = (Map::<String, Value>::new(), Vec::new(), 1u32);
    for (name, shape) in shapes {
        let (start, centre) = (data.len(), f32::from(u8::from(name.to_lowercase().ends_with("norm.weight"))));
        for _ in 0..shape.iter().product() {
            // Its own generator, since the logits on record depend on it.
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            data.extend((centre + 0.8 * ((state >> 16) as f32 / 65536.0 - 0.5)).to_le_bytes());
        }
        header.insert(name.clone(), json!({ "dtype": "F32", "shape": shape, "data_offsets": [start, data.len()] }));
    }
    let header = json!(header).to_string();
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
}
