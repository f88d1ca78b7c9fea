use std::{
    io::{BufRead, BufReader, Write},
    sync::mpsc,
    thread,
    time::Duration,
};

use crate::{EXAMPLE, Folder, Run};

/// Only a run that is stuck takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

#[test]
fn a_slow_pipe_gets_each_answer_as_its_line_arrives() {
    let formats = [
        ("txt", "", "{}"),
        ("csv", "id,text\n", "1,\"{}\""),
        ("jsonl", "", "{\"text\":\"{}\"}"),
        ("csv --text 2", "id,q\n", "1,{}"),
        ("csv --no-header", "", "1,it is {}"),
        ("jsonl", "", "{\"n\":1,\"q\":\"it is {}\"}"),
    ];
    for (format, header, template) in formats {
        let folder = Folder::with("unused", "");
        let mut child =
            folder.command(&format!("analyze --format {format} --output-format jsonl --threads 3")).spawn().unwrap();
        let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        input.write_all(header.as_bytes()).unwrap();
        for (text, label) in [("lovely", "positive"), ("awful", "negative")] {
            writeln!(input, "{}", template.replace("{}", text)).unwrap();
            assert!(answers.recv_timeout(PATIENCE).unwrap().contains(label), "{format}");
        }
        // A bad row ends the run although the pipe is still open.
        input.write_all(b"\xff\n").unwrap();
        assert_eq!(answers.recv_timeout(PATIENCE), Err(mpsc::RecvTimeoutError::Disconnected));
        assert!(!child.wait().unwrap().success());
    }
}

#[test]
fn a_piped_table_is_read_as_one() {
    let folder = Folder::with("in.csv", EXAMPLE);
    assert_eq!(Run::of(folder.command("analyze -"), EXAMPLE).text(), folder.run("analyze in.csv").text());
    assert_eq!(Run::of(folder.command("analyze"), "{\"id\":7,\"text\":\"lovely\"}\n").column("id"), [7]);
    assert_eq!(Run::of(folder.command("analyze"), "Nice, comment\n").column("text"), ["Nice, comment"]);
    assert_eq!(Run::of(folder.command("analyze"), "good,review\nbad\n").column("text"), ["good,review", "bad"]);
    assert!(Run::of(folder.command("analyze"), "text|star rating\ngood|5\n").text().contains("\ngood,5,positive,"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with("in.txt", "what a lovely day\n".repeat(100_000));
    let mut child = folder.command("analyze in.txt").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_no_file() {
    let folder = Folder::with("unused", "");
    let mut child = folder.command("analyze -o out.csv").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    // More than a pipe holds, so the run is under way when this returns.
    input.write_all("what a lovely day\n".repeat(50_000).as_bytes()).unwrap();
    assert!(folder.names()[0].ends_with(".partial") && !folder.path("out.csv").exists());
    assert!(std::process::Command::new("sh").args(["-c", &format!("kill {}", child.id())]).status().unwrap().success());
    assert!(!child.wait().unwrap().success());
    assert_eq!(folder.names(), ["unused"]);
}

/// Each command, with the file that it would replace.
const WRITERS: [(&str, &str); 5] = [
    ("analyze", "old.csv"),
    ("analyze", "old.parquet"),
    ("analyze", "old.xlsx"),
    ("report", "old.html"),
    ("train --label stars", "old.sentira"),
];

#[cfg(unix)]
#[test]
fn a_full_disk_damages_nothing() {
    for (command, output) in WRITERS {
        let folder = Folder::with(output, "old");
        std::fs::write(folder.path("rows.csv"), crate::HOTELS).unwrap();
        // Past this size a write fails, as it does on a full disk.
        let script = format!("trap '' XFSZ; ulimit -f 8; exec \"$0\" {command} rows.csv -o {output}");
        let mut shell = std::process::Command::new("sh");
        let run =
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_sentira")]).current_dir(folder.path("")).output().unwrap();
        let message = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.code() == Some(1) && message.contains(output) && !message.contains("panicked"), "{message}");
        assert_eq!(
            (folder.names(), std::fs::read(folder.path(output)).unwrap()),
            (vec![output.into(), "rows.csv".into()], b"old".into())
        );
    }
}

#[test]
fn a_killed_run_damages_nothing() {
    for (command, output) in WRITERS {
        let folder = Folder::with(output, "old");
        let mut child = folder.command(&format!("{command} --format csv -o {output}")).spawn().unwrap();
        // Its input never ends, so it is part-way when this returns.
        let (head, rows) = crate::HOTELS.split_once('\n').unwrap();
        write!(child.stdin.as_mut().unwrap(), "{head}\n{}", rows.repeat(12)).unwrap();
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
        assert_eq!(std::fs::read(folder.path(output)).unwrap(), b"old");
    }
}
