//! The engine's side of the figures in docs/performance.md. Run it without arguments to see its commands.

#[cfg(target_arch = "x86_64")]
mod peak;

use std::error::Error;
use std::path::Path;
use std::sync::mpsc;
use std::time::Instant;

use ember_engine::{
    Cancel, Device, Embedder, Engine, Event, Grammar, Message, Options, Quantization, Request, Role, Workload, quantize,
};

const USAGE: &str = "\
measure perplexity GGUF TEXT         the perplexity of a text file
measure round GGUF DEVICE N STREAMS  one round of `ember bench`, with a prompt of N tokens
measure rewrite GGUF DEVICE          its proofreading
measure peak                         the processor's 8-bit products and the memory's bytes a second
measure workers GGUF                 four workers one at a time, and then together
measure ask GGUF QUESTION            a reply, and how long loading and its first token took
measure fixed GGUF TEXT FOLDER       two choices under a grammar after a fixed prompt, which FOLDER keeps
measure quantize FOLDER GGUF q4|q8   converts a checkpoint
measure embed FOLDER TEXT            embeds each line of a text file";

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let start = Instant::now();
    match *arguments.iter().map(String::as_str).collect::<Vec<_>>() {
        ["perplexity", model, text] => {
            println!("{:.4}", load(model)?.perplexity(&std::fs::read_to_string(text)?, &Cancel::new())?);
        }
        ["round", model, device, prompt, streams] => {
            round(&load_on(model, device)?, prompt.parse()?, streams.parse()?)?
        }
        ["rewrite", model, device] => println!("rewrite {:.1}", load_on(model, device)?.bench_rewrite(&Cancel::new())?),
        #[cfg(target_arch = "x86_64")]
        ["peak"] => peak::print()?,
        ["workers", model] => workers(&load(model)?)?,
        ["ask", model, question] => ask(&load(model)?, question, start),
        ["fixed", model, text, folder] => {
            let engine = load(model)?.with_prompt_folder(folder.into());
            fixed(&engine, &std::fs::read_to_string(text)?, start);
        }
        ["quantize", folder, out, kind @ ("q4" | "q8")] => {
            let quantization = if kind == "q4" { Quantization::Q4KM } else { Quantization::Q8_0 };
            quantize(Path::new(folder), Path::new(out), quantization, |_| {}, &Cancel::new())?;
        }
        ["embed", folder, text] => {
            let embedder = Embedder::load(Path::new(folder))?;
            println!("loaded after {:.2?}", start.elapsed());
            println!("{} vectors", embedder.embed(&std::fs::read_to_string(text)?.lines().collect::<Vec<_>>())?.len());
        }
        _ => println!("{USAGE}"),
    }
    eprintln!("took {:.2?}", start.elapsed());
    Ok(())
}

fn load(model: &str) -> Outcome<Engine> {
    Ok(Engine::load(Path::new(model), Options::default(), &Cancel::new())?)
}

fn load_on(model: &str, id: &str) -> Outcome<Engine> {
    let device = Device::ALL.into_iter().find(|device| device.id() == id).ok_or("There is no such device.")?;
    Ok(Engine::load_on(&[device], Path::new(model), Options::default(), &Cancel::new())?)
}

fn round(engine: &Engine, prompt: usize, streams: usize) -> Outcome {
    engine.bench(Workload { prompt: 8, decode: 2, streams: 1 }, &Cancel::new())?;
    let run = |streams| engine.bench(Workload { prompt, decode: 48, streams }, &Cancel::new());
    let alone = run(1)?;
    let together = if streams == 1 { alone } else { run(streams)? };
    println!("prefill {:.1}, decode_1 {:.1}, decode_{streams} {:.1}", alone.prefill, alone.decode, together.decode);
    Ok(())
}

fn workers(engine: &Engine) -> Outcome {
    let seconds = |streams: usize| -> Outcome<f64> {
        let start = Instant::now();
        engine.bench(Workload { prompt: 40, decode: 160, streams }, &Cancel::new())?;
        Ok(start.elapsed().as_secs_f64())
    };
    let (apart, together) = ((0..4).map(|_| seconds(1)).sum::<Outcome<f64>>()?, seconds(4)?);
    println!("one at a time {apart:.1} s, together {together:.1} s");
    Ok(())
}

fn ask(engine: &Engine, question: &str, start: Instant) {
    eprintln!("loaded on {} after {:.2?}", engine.device().name(), start.elapsed());
    follow(engine, Request { messages: vec![Message::new(Role::User, question)], ..Request::default() }, start);
}

fn fixed(engine: &Engine, prompt: &str, start: Instant) {
    eprintln!("loaded on {} after {:.2?}", engine.device().name(), start.elapsed());
    for question in ["Is ice colder than steam?", "Do cows lay eggs?"] {
        let messages = vec![Message::new(Role::System, prompt), Message::new(Role::User, question)];
        let grammar = Some(Grammar::Lark(r#"start: "Yes" | "No""#.into()));
        follow(engine, Request { messages, fixed: 1, grammar, ..Request::default() }, start);
    }
}

fn follow(engine: &Engine, request: Request, start: Instant) {
    let (sender, events) = mpsc::channel();
    let _handle = engine.submit(request, move |event| drop(sender.send(event)));
    eprintln!("submitted after {:.2?}", start.elapsed());
    for event in events {
        match event {
            Event::Text(text) => print!("{text}"),
            other => eprintln!("\n{other:?} after {:.2?}", start.elapsed()),
        }
    }
}
