//! The head of a model's README.

/// The languages that it lists, as it writes them.
pub fn languages(readme: &str) -> Vec<&str> {
    let head = readme.lines().skip(1).take_while(|line| readme.starts_with("---") && !line.starts_with("---"));
    let mut lines = head.skip_while(|line| !line.starts_with("language:"));
    let inline = lines.next().into_iter().flat_map(|line| line["language:".len()..].split(','));
    let listed = lines.map_while(|line| line.trim_start().strip_prefix('-'));
    let names = inline.chain(listed).map(|own| own.trim().trim_matches(['[', ']', '"', '\'', ' ']));
    names.filter(|own| !own.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::languages;

    #[test]
    fn reads_each_way_of_listing_them() {
        assert_eq!(languages("---\nlanguage: en\nlicense: mit\n---"), ["en"]);
        assert_eq!(languages("---\r\ntags:\r\n- a\r\nlanguage: [\"en\", 'fr']\r\n---"), ["en", "fr"]);
        assert_eq!(languages("---\nlanguage:\n  - en\n  - de\ntags:\n- a\n---"), ["en", "de"]);
        assert!(languages("# A model\nlanguage: en").is_empty() && languages("---\n---\nlanguage: en").is_empty());
    }
}
