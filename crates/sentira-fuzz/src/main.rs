//! libFuzzer's entry point. `run` starts it.

#![no_main]

use std::{env, fs, path::Path, sync::LazyLock};

use sentira_fuzz::Target;

static TARGET: LazyLock<Target> =
    LazyLock::new(|| Target::named(&env::var("PARSER").unwrap_or_default()).expect("PARSER names a parser"));

fn write_seeds() {
    let Some(folder) = env::var_os("SEEDS") else { return };
    for (number, seed) in (TARGET.seeds)().into_iter().enumerate() {
        fs::write(Path::new(&folder).join(format!("seed-{number}")), seed).expect("SEEDS names a folder");
    }
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| (TARGET.check)(bytes));
