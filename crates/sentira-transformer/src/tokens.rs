//! A model's tokeniser, and the windows that a text is read in.

use serde_json::{Map, Value, json};
use tokenizers::{EncodeOptions, Override, Tokenizer};

use crate::{
    error::{Result, damaged, require},
    files::Files,
};

const FILE: &str = "tokenizer.json";
const SETTINGS: &str = "tokenizer_config.json";

/// The model's tokeniser as JSON; made from its older files, if it has only those.
pub fn definition(files: &Files) -> Result<String> {
    if let Some(json) = files.text(FILE)? {
        return Ok(json);
    }
    let settings = files.json(SETTINGS)?;
    // They say whether it heeds case, which must not be guessed.
    require(!files.is_in_doubt(SETTINGS), || files.lacks(SETTINGS, ""))?;
    let (mut made, vocabulary, special) = if let Some(words) = files.text("vocab.txt")? {
        let words = words.lines().map(str::trim_ascii_end).zip(0..).filter(|own| !own.0.is_empty());
        let vocabulary = Map::from_iter(words.map(|(word, id)| (word.to_owned(), json!(id))));
        (word_pieces(&settings), vocabulary, ["[CLS]", "[SEP]", "[UNK]", "[PAD]", "[MASK]"])
    } else if let (Value::Object(vocabulary), Some(merges)) = (files.json("vocab.json")?, files.text("merges.txt")?) {
        (byte_pairs(&settings, &merges), vocabulary, ["<s>", "</s>", "<unk>", "<pad>", "<mask>"])
    } else {
        let remedy = "to make one, load it with Python's AutoTokenizer and call save_pretrained";
        return Err(files.lacks("tokenizer.json, vocab.txt, or vocab.json with merges.txt", remedy));
    };
    let keys = ["cls_token", "sep_token", "unk_token", "pad_token", "mask_token"].map(|key| &settings[key]);
    let special = Vec::from_iter(
        keys.iter().zip(special).map(|(own, usual)| own.as_str().or(own["content"].as_str()).unwrap_or(usual)),
    );
    let added = files.json("added_tokens.json")?;
    let own = special.iter().filter_map(|&token| Some((token, vocabulary.get(token)?, true)));
    let others = added.as_object().into_iter().flatten().filter(|own| !special.contains(&own.0.as_str()));
    let tokens = own.chain(others.map(|(token, id)| (token.as_str(), id, false))).map(|(token, id, is_special)| {
        json!({
            "id": id, "content": token, "special": is_special, "normalized": !is_special,
            "single_word": false, "lstrip": token == "<mask>", "rstrip": false,
        })
    });
    require(special[..2].iter().all(|&own| vocabulary.contains_key(own)), || {
        damaged("vocabulary", format!("it lacks {}", special[..2].join(" or ")))
    })?;
    let [first, last] = [0, 1].map(|end| json!([special[end], vocabulary.get(special[end])]));
    made["version"] = json!("1.0");
    made["added_tokens"] = tokens.collect();
    made["post_processor"] = json!({ "type": "BertProcessing", "cls": first, "sep": last });
    made["model"]["unk_token"] = json!(special[2]);
    made["model"]["vocab"] = vocabulary.into();
    Ok(made.to_string())
}

fn word_pieces(settings: &Value) -> Value {
    let is_on = |key: &str| settings[key].as_bool().unwrap_or(true);
    json!({
        "normalizer": {
            "type": "BertNormalizer", "clean_text": true, "lowercase": is_on("do_lower_case"),
            "handle_chinese_chars": is_on("tokenize_chinese_chars"), "strip_accents": settings["strip_accents"],
        },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "model": { "type": "WordPiece", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100 },
    })
}

fn byte_pairs(settings: &Value, merges: &str) -> Value {
    let merges = Vec::from_iter(merges.lines().filter(|line| !line.starts_with("#version") && !line.is_empty()));
    json!({
        "pre_tokenizer": {
            "type": "ByteLevel", "add_prefix_space": settings["add_prefix_space"] == true, "trim_offsets": true, "use_regex": true,
        },
        "model": { "type": "BPE", "merges": merges },
    })
}

pub struct Cutter {
    tokenizer: Tokenizer,
    /// The tokens that open and close a window.
    ends: [u32; 2],
    /// How many fit between those.
    room: usize,
}

impl Cutter {
    /// For a network that has this many words, and reads this many at once.
    pub fn new(definition: &str, words: usize, window: usize) -> Result<Self> {
        let tokenizer = tokenizers::from_str(definition).map_err(|error| damaged("tokeniser", error))?;
        let ends = encode(&tokenizer, "", true)?.try_into();
        let ends: [u32; 2] =
            ends.map_err(|_| damaged("tokeniser", "it does not put one token at each end of a text"))?;
        // One that lacks a token for the unknown would fail later, on some texts.
        encode(&tokenizer, "a \u{10a60}\u{f0000}", false)?;
        let fits = tokenizer.get_vocab(true).map(|own| own.1).chain(ends).all(|id| (id as usize) < words);
        require(fits, || {
            format!(
                "its tokeniser has more tokens than the {words} of its weights; put that of the same model beside them"
            )
        })?;
        require(window > ends.len(), || damaged("config.json", "it leaves no room for a text"))?;
        Ok(Self { tokenizer, ends, room: window - ends.len() })
    }

    /// As few as hold the whole text, all of about one length.
    pub fn windows(&self, text: &str) -> Vec<Vec<u32>> {
        let ids = encode(&self.tokenizer, text, false).unwrap_or_default();
        let count = ids.len().div_ceil(self.room).max(1);
        let cut = |window: usize| window * ids.len() / count;
        (0..count)
            .map(|window| [&self.ends[..1], &ids[cut(window)..cut(window + 1)], &self.ends[1..]].concat())
            .collect()
    }
}

fn encode(tokenizer: &Tokenizer, text: &str, add_special_tokens: bool) -> Result<Vec<u32>> {
    let mut options = EncodeOptions::default();
    (options.add_special_tokens, options.padding, options.truncation) =
        (add_special_tokens, Override::Off, Override::Off);
    let mut tokens = Vec::new();
    tokenizer.encode_into(text, &options, &mut tokens).map_err(|error| damaged("tokeniser", error))?;
    Ok(tokens.into_iter().map(|own| own.id()).collect())
}
