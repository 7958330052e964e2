//! `cargo bench --bench engines`: our engines against textbook code, and against themselves.
//!
//! Every figure is a ratio of two things that take turns, five times each, so that a noisy machine
//! slows both. Each is given its best time. Making and loading the soup is not timed.

mod textbook;

use std::collections::HashSet;
use std::time::Instant;

use sparselife::{Engine, Options, Pattern, Result, Rule, Soup, Universe, step_in_place};

/// Something to time. It returns the seconds that it took, and the population that it reached.
type Job<'a> = &'a dyn Fn() -> Result<(f64, u64)>;

const TURNS: usize = 5;

/// A soup of half density that fills a board: `T` for a torus, `P` for a plane, else infinite.
fn soup(width: u32, height: u32, board: &str) -> Result<Pattern> {
    let suffix = if board.is_empty() { String::new() } else { format!(":{board}{width},{height}") };
    Soup::new(width, height).seed(1).generate()?.with_rule(format!("B3/S23{suffix}").parse()?)
}

fn timed(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let started = Instant::now();
    work()?;
    Ok(started.elapsed().as_secs_f64())
}

/// Runs generations 1 to `generations` + 1. The step to 1 is what loads the engine.
fn engine(
    pattern: &Pattern,
    engine: Engine,
    threads: usize,
    generations: u32,
) -> Result<(f64, u64)> {
    let options = Options::new().engine(engine).threads(threads);
    let mut universe = Universe::with_options(pattern.clone(), options)?;
    universe.advance(1)?;
    Ok((timed(|| universe.advance(generations))?, universe.population().try_into()?))
}

fn coordinates(pattern: &Pattern) -> Result<HashSet<(i64, i64)>> {
    pattern.cells().map(|(x, y)| Ok((x.try_into()?, y.try_into()?))).collect()
}

fn textbook_set(pattern: &Pattern, generations: u32) -> Result<(f64, u64)> {
    let mut live = textbook::step_set(&coordinates(pattern)?);
    let seconds = timed(|| {
        (0..generations).for_each(|_| live = textbook::step_set(&live));
        Ok(())
    })?;
    Ok((seconds, live.len() as u64))
}

/// Steps a square board of bytes with `step`, as [`engine`] does.
fn bytes(
    pattern: &Pattern,
    side: u32,
    generations: u32,
    mut step: impl FnMut(&mut Vec<Vec<u8>>) -> Result<()>,
) -> Result<(f64, u64)> {
    let mut board = vec![vec![0; side as usize]; side as usize];
    for (x, y) in coordinates(pattern)? {
        board[(y + i64::from(side / 2)) as usize][(x + i64::from(side / 2)) as usize] = 1;
    }
    step(&mut board)?;
    let seconds = timed(|| (0..generations).try_for_each(|_| step(&mut board)))?;
    Ok((seconds, board.iter().flatten().map(|&cell| u64::from(cell)).sum()))
}

/// The best seconds of each job, and whether they reached the same population.
fn take_turns(jobs: [Job; 2]) -> Result<([f64; 2], bool)> {
    let (mut best, mut populations) = ([f64::INFINITY; 2], [0; 2]);
    for at in (0..2).cycle().take(2 * TURNS) {
        let (seconds, population) = jobs[at]()?;
        (best[at], populations[at]) = (best[at].min(seconds), population);
    }
    Ok((best, populations[0] == populations[1]))
}

/// Prints how many times as fast as the second job the first does the same work.
fn speedup(title: &str, jobs: [Job; 2]) -> Result<[f64; 2]> {
    let (seconds, agree) = take_turns(jobs)?;
    assert!(agree, "{title}: the populations differ");
    print_ratio(title, seconds, "as fast");
    Ok(seconds)
}

fn print_ratio(title: &str, [first, second]: [f64; 2], meaning: &str) {
    let (ratio, first, second) = (second / first, first * 1e3, second * 1e3);
    println!("{title:<62}{first:>9.2} ms{second:>9.2} ms{ratio:>8.2}x {meaning}");
}

fn print_rate(title: &str, side: [u32; 2], generations: u32, seconds: f64) {
    let updates = f64::from(side[0]) * f64::from(side[1]) * f64::from(generations);
    println!("{title:<62}{:>9.1} billion cell updates a second", updates / seconds / 1e9);
}

fn against_textbooks() -> Result<()> {
    let open = soup(256, 256, "")?;
    let jobs: [Job; 2] = [&|| engine(&open, Engine::Sparse, 1, 100), &|| textbook_set(&open, 100)];
    speedup("sparse / std hash maps, 256x256 soup", jobs)?;

    let (window, life) = (soup(1024, 1024, "P")?, Rule::life());
    let two_boards = || {
        let mut next = vec![vec![0; 1024]; 1024];
        bytes(&window, 1024, 32, |board| {
            textbook::step_board(board, &mut next);
            std::mem::swap(board, &mut next);
            Ok(())
        })
    };
    let in_place = || bytes(&window, 1024, 32, |board| step_in_place(board, &life));
    let (dense, packed) =
        (|| engine(&window, Engine::Dense, 1, 32), || engine(&window, Engine::Packed, 1, 32));
    speedup("step_in_place / nine-cell loop, 1024x1024", [&in_place, &two_boards])?;
    speedup("dense / nine-cell loop, 1024x1024", [&dense, &two_boards])?;
    speedup(
        "SIMD kernel (packed, one thread) / nine-cell loop, 1024x1024",
        [&packed, &two_boards],
    )?;
    Ok(())
}

fn packed_rates() -> Result<()> {
    let (large, cached) = (soup(4096, 4096, "T")?, soup(4096, 256, "T")?);
    let jobs: [Job; 2] =
        [&|| engine(&large, Engine::Packed, 1, 512), &|| engine(&cached, Engine::Packed, 1, 1024)];
    let (seconds, _) = take_turns(jobs)?;
    print_rate("packed, one thread, 4096x4096 torus", [4096, 4096], 512, seconds[0]);
    print_rate("packed, one thread, 4096x256 torus (in cache)", [4096, 256], 1024, seconds[1]);

    let vast = soup(16_384, 16_384, "T")?;
    let jobs: [Job; 2] =
        [&|| engine(&vast, Engine::Packed, 2, 128), &|| engine(&vast, Engine::Packed, 1, 128)];
    let seconds = speedup("packed, two threads / one, 16384x16384 torus", jobs)?;
    print_rate("packed, two threads, 16384x16384 torus", [16_384; 2], 128, seconds[0]);
    Ok(())
}

fn scaling() -> Result<()> {
    for (name, board, side, generations) in [
        // The tables of the first fit in the cache, and those of ten times its cells do not.
        (Engine::Sparse, "", 200, 20),
        (Engine::Sparse, "", 700, 2),
        (Engine::Dense, "T", 500, 20),
        (Engine::Tiles, "", 1000, 200),
        (Engine::Packed, "T", 2000, 200),
    ] {
        let (small, large) = (soup(side, side, board)?, soup(side * 5 / 2, side * 4, board)?);
        let base = || engine(&small, name, 1, generations);
        let (seconds, _) = take_turns([&base, &|| engine(&large, name, 1, generations)])?;
        print_ratio(
            &format!("{name}, {side}x{side}, then ten times the cells"),
            seconds,
            "the time",
        );
        let (seconds, _) = take_turns([&base, &|| engine(&small, name, 1, 10 * generations)])?;
        print_ratio(
            &format!("{name}, {side}x{side}, then ten times the generations"),
            seconds,
            "the time",
        );
    }
    Ok(())
}

fn small_jobs() -> Result<()> {
    for (name, board) in [(Engine::Tiles, ""), (Engine::Packed, "T")] {
        for (side, generations) in [(64, 1000), (512, 1000), (768, 20), (1024, 1000)] {
            let pattern = soup(side, side, board)?;
            let title = format!("{name}, all threads / one, {side}x{side} for {generations}");
            speedup(
                &title,
                [&|| engine(&pattern, name, 0, generations), &|| {
                    engine(&pattern, name, 1, generations)
                }],
            )?;
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let filter = std::env::args().skip(1).find(|word| !word.starts_with("--")).unwrap_or_default();
    let groups = [
        ("textbook", against_textbooks as fn() -> Result<()>),
        ("packed", packed_rates),
        ("scaling", scaling),
        ("threads", small_jobs),
    ];
    groups.iter().filter(|(name, _)| name.contains(&filter)).try_for_each(|(_, group)| group())
}
