//! The pages, in headless Chromium. `CHROMIUM` names the program, if it is not `chromium`.

use std::{fs, process::Command};

use serde_json::Value;

use super::{Folder, HOTELS};

const MARKUP: &str =
    r#"</script><script>document.title='ran'</script><img src=x onerror=alert(1)></style></title><b x=' &lt;"#;

/// Frames a page at two widths, and writes what it finds into its own body.
const PROBE: &str = r#"<iframe src="page.html" width="360"></iframe><iframe src="page.html" width="1200"></iframe><pre></pre><script>
onload = () => {
    const look = ({ contentWindow: view, contentDocument: page }) => ({
        title: page.title,
        text: page.body.innerText,
        tags: [...new Set([...page.querySelectorAll("*")].map(own => own.localName))],
        attributes: [...new Set([...page.querySelectorAll("*")].flatMap(own => own.getAttributeNames()))],
        requests: view.performance.getEntriesByType("resource").length,
        overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
        chart: page.querySelector(".line")?.getBoundingClientRect().width,
    });
    document.querySelector("pre").textContent = encodeURIComponent(JSON.stringify([...document.querySelectorAll("iframe")].map(look)));
};
</script>"#;

/// What a phone and a desktop see of `page.html`; `None` if there is no browser and none is required.
fn look(folder: &Folder) -> Option<[Value; 2]> {
    fs::write(folder.path("probe.html"), PROBE).unwrap();
    let named = std::env::var_os("CHROMIUM");
    let mut command = Command::new(named.clone().unwrap_or("chromium".into()));
    // Containers have no sandbox to give, and the page is our own.
    command.args(
        "--headless --no-sandbox --disable-gpu --no-first-run --allow-file-access-from-files --dump-dom".split(' '),
    );
    command.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]);
    command.arg(format!("--user-data-dir={}", folder.path("profile").display())).arg(folder.path("probe.html"));
    let Ok(output) = command.output() else {
        assert!(named.is_none(), "cannot run {named:?}");
        eprintln!("skipped: chromium is not installed");
        return None;
    };
    let dom = String::from_utf8(output.stdout).unwrap();
    let mut parts = dom.split_once("<pre>").expect("the probe loads").1.split_once("</pre>").unwrap().0.split('%');
    let mut json = parts.next().unwrap().as_bytes().to_vec();
    parts.for_each(|part| {
        json.extend([u8::from_str_radix(&part[..2], 16).unwrap()].into_iter().chain(part[2..].bytes()))
    });
    let views: [Value; 2] = serde_json::from_slice(&json).unwrap();
    for view in &views {
        assert_eq!([&view["requests"], &view["overflow"]], [0, 0]);
        let [tags, attributes] = ["tags", "attributes"].map(|key| view[key].as_array().unwrap());
        assert!(!tags.iter().any(|tag| tag == "script" || tag == "img"), "{tags:?}");
        assert!(
            !attributes.iter().any(|name| ["src", "onerror", "x"].contains(&name.as_str().unwrap())),
            "{attributes:?}"
        );
    }
    Some(views)
}

#[test]
fn a_report_fits_the_screen_and_shows_markup_as_text() {
    let rows =
        HOTELS.split_once('\n').unwrap().1.replace("Airport", &MARKUP[..50]).replace(".\n", &format!(". {MARKUP}\n"));
    let hostile = format!("date,<img/src=x>,stars,review\n{}", rows.replace("hot water", "hot <b x=1>water</b>"));
    let folder = Folder::with("<b>.csv", hostile + &format!("{MARKUP},{},,Lovely\n", "W".repeat(300)));
    folder.run("report <b>.csv --date date --group 2 --rating stars --lang en -o page.html").text();
    let Some([phone, desktop]) = look(&folder) else { return };
    assert_eq!(phone["title"], "Sentiment report: <b>.csv");
    let text = desktop["text"].as_str().unwrap();
    assert!(
        [MARKUP, "hot <b x=1>water", &MARKUP[..50], "By <img/src=x>", "air conditioning"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    assert!(phone["chart"].as_f64() > Some(220.0) && desktop["chart"].as_f64() > Some(800.0));
}

#[test]
fn evaluate_and_audit_write_pages() {
    let row = |row: usize| {
        let (shop, is_good) = (row % 12, (row / 12 < 9) == row.is_multiple_of(2));
        let (label, word) = if is_good != (row == 0) { ("positive", "lovely") } else { ("negative", "awful") };
        format!("shop{shop},{label},{} thing number {row} {MARKUP}\n", if row == 0 { "lovely" } else { word })
    };
    let folder = Folder::with("in.csv", (0..156).map(row).fold("shop,label,text\n".to_owned(), |all, row| all + &row));
    for (command, parts) in [
        ("evaluate in.csv --label label --lang en", ["Evaluation of", "The worst mistakes", "</script><script>"]),
        ("audit in.csv --label label --entity shop --recipe svm", ["Audit", "Accuracy on", "minor excluded"]),
    ] {
        let printed = folder.run(command);
        assert_eq!(folder.run(&format!("{command} -o page.html")).text(), "");
        let Some([_, desktop]) = look(&folder) else { return };
        let shown = format!("{} {}", desktop["title"], desktop["text"].as_str().unwrap());
        assert!(parts.iter().all(|part| shown.contains(part)), "{shown}");
        assert!(printed.text().split_whitespace().all(|word| shown.contains(word)));
    }
}
