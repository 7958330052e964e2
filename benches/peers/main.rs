//! `cargo bench --bench peers [NAME]`: races `sparselife run`, with no flags, against whichever of
//! Golly, lifelib and gol_engines are on the `PATH`, and against its own fixed engines.
//!
//! Each contestant is timed as a whole process on the same file. They take turns, and the medians
//! are compared. A population that differs from ours ends the race.

mod peers;
mod workloads;

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use self::workloads::{SCORED, UNSCORED, Workload};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const TURNS: usize = 3;
/// lifelib counts cells modulo this prime.
const MODULUS: u128 = 4_294_967_291;

struct Contestant {
    name: String,
    command: Command,
    seconds: Vec<f64>,
}

impl Contestant {
    fn new(name: String, command: Command) -> Self {
        Self { name, command, seconds: Vec::new() }
    }

    fn ours(engine: Option<&str>, file: &Path, generations: u64) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sparselife"));
        command.arg("run").arg(file).args(["--json", "-g", &generations.to_string()]);
        command.args(engine.iter().flat_map(|engine| ["--engine", engine]));
        Self::new(engine.unwrap_or("auto").into(), command)
    }

    /// Runs once, and returns the population, unless the program gave up.
    fn take_turn(&mut self) -> Outcome<Option<u128>> {
        let started = Instant::now();
        let output = self.command.output()?;
        if !output.status.success() {
            return Ok(None);
        }
        self.seconds.push(started.elapsed().as_secs_f64());
        let text = String::from_utf8_lossy(&output.stdout);
        let population = match serde_json::from_str::<serde_json::Value>(&text) {
            Ok(summary) if summary.is_object() => summary["population"].to_string(),
            _ => text.split_whitespace().last().unwrap_or_default().replace([',', '_'], ""),
        };
        Ok(Some(population.parse::<u128>()? % MODULUS))
    }

    fn median(&self) -> Option<f64> {
        let mut seconds = self.seconds.clone();
        seconds.sort_by(f64::total_cmp);
        seconds.get(seconds.len() / 2).copied()
    }
}

fn fastest(contestants: &[Contestant]) -> Option<(&str, f64)> {
    let finished = contestants.iter().filter_map(|one| Some((one.name.as_str(), one.median()?)));
    finished.min_by(|a, b| a.1.total_cmp(&b.1))
}

/// Prints the workload's row, and returns the best peer's time over ours.
fn race(workload: &Workload, folder: &Path) -> Outcome<Option<f64>> {
    let Workload { name, generations, .. } = *workload;
    let Some(file) = workload.write(folder)? else {
        println!("| {name} | needs Golly's patterns |");
        return Ok(None);
    };
    let mut auto = Contestant::ours(None, &file, generations);
    let population = auto.take_turn()?.ok_or(format!("{name}: sparselife failed"))?;
    // A fixed engine that suits the pattern badly could run for years.
    let time_limit = format!("{:.3}s", 0.1 + 2.0 * auto.seconds.remove(0));
    let mut fixed = ["tiles", "hashlife", "packed"]
        .map(|engine| Contestant::ours(Some(engine), &file, generations));
    for contestant in &mut fixed {
        contestant.command.args(["--time-limit", &time_limit]);
    }
    let entered = |peer: &peers::Peer| {
        Some(Contestant::new(format!("{peer:?}"), peer.command(&file, generations)?))
    };
    let mut peers: Vec<_> = workload.peers.iter().filter_map(entered).collect();
    for _ in 0..TURNS {
        for contestant in peers.iter_mut().chain(&mut fixed).chain([&mut auto]) {
            if contestant.take_turn()?.is_some_and(|theirs| theirs != population) {
                return Err(
                    format!("{name}: {} reached another population", contestant.name).into()
                );
            }
        }
    }
    let ours = auto.median().ok_or(format!("{name}: sparselife failed"))?;
    let (peer, fixed) = (fastest(&peers), fastest(&fixed));
    let against_peer =
        peer.map_or(" | | ".into(), |(peer, s)| format!("{peer} | {s:.3} | {:.1}x", s / ours));
    let against_fixed =
        fixed.map_or(" | ".into(), |(engine, s)| format!("{engine} | {:.2}", ours / s));
    println!("| {name} | {generations} | {ours:.3} | {against_peer} | {against_fixed} |");
    Ok(peer.map(|(_, seconds)| seconds / ours))
}

fn main() -> Outcome<()> {
    for (program, how) in
        peers::PROGRAMS.iter().filter(|(program, _)| !peers::is_installed(program))
    {
        println!("{program} is not on the PATH. To install it:\n    {how}\n");
    }
    let filter = std::env::args().skip(1).find(|word| !word.starts_with("--")).unwrap_or_default();
    let folder = tempfile::tempdir()?;
    let run = |workloads: &[Workload]| -> Outcome<Vec<_>> {
        let chosen = workloads.iter().filter(|workload| workload.name.contains(&filter));
        chosen.filter_map(|workload| race(workload, folder.path()).transpose()).collect()
    };
    println!(
        "| Workload | Generations | Ours (s) | Best peer | Peer (s) | Speed-up | Best fixed engine | `auto` / fixed |"
    );
    println!("| --- | --: | --: | --- | --: | --: | --- | --: |");
    let ratios = run(SCORED)?;
    run(UNSCORED)?;
    if !ratios.is_empty() {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("\nGeometric mean of {} scored workloads: {mean:.1}x", ratios.len());
    }
    Ok(())
}
