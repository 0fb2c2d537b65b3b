use std::{env, fs, process, thread};

use clap::Parser;

#[derive(Parser)]
struct Call {
    #[command(subcommand)]
    command: super::Command,
}

/// Three squares of 4 m in a row along x.
const ROW: &str = "mesh 2 8 3  0 0 0  4 0 0  8 0 0  12 0 0  12 4 0  8 4 0  4 4 0  0 4 0
    4 0 1 6 7 -1 -1 1 -1  4 1 2 5 6 0 -1 2 -1  4 2 3 4 5 1 -1 -1 -1";

const TRIP: &str = "start_x,start_z,end_x,end_z\n1,1.5,11,3.5\n";

/// Runs each call in a new folder with these files. A word with a dot in it is a file there.
fn nav(files: &[(&str, &str)], calls: &[&str]) -> Result<String, String> {
    let name = format!("midlane-nav-{}-{:?}", process::id(), thread::current().id());
    let folder = env::temp_dir().join(name);
    fs::create_dir(&folder).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    let output = calls.iter().try_fold(String::new(), |_, call| {
        let word = |word: &str| if word.contains('.') { folder.join(word) } else { word.into() };
        let call = Call::parse_from(["nav"].into_iter().chain(call.split(' ')).map(word));
        super::output(call.command).map_err(|failure| format!("{failure:?}"))
    });
    fs::remove_dir_all(folder).unwrap();
    output
}

fn ask(query: &str, csv: &str) -> Result<String, String> {
    nav(&[("row.mesh", ROW), ("q.csv", csv)], &[&format!("{query} row.mesh --queries q.csv")])
}

#[test]
fn each_query_answers_in_its_own_columns() {
    let boxes = "x,z,half_x,half_z\n13,1,2,2\n13,1,0.5,2\n";
    let path = "result,length_xz,reached_x,reached_y,reached_z";
    for (query, csv, answer) in [
        ("nearest", boxes, "result,poly,near_x,near_y,near_z\nfound,2,12,0,1\nnone,,,,"),
        ("raycast", TRIP, "result,t,last_poly\nclear,,2"),
        ("raycast --closed 1", TRIP, "result,t,last_poly\nhit,0.3,0"),
        ("step --closed 2,1", TRIP, "reached_x,reached_y,reached_z,poly\n4,0,3.5,0"),
        ("path", TRIP, &format!("{path}\ncomplete,10.1980,11,0,3.5")),
        ("path --closed 1", TRIP, &format!("{path}\npartial,3.6056,4,0,3.5")),
        (
            "path",
            "start_x,start_z,end_x,end_z\n1,1,50,1",
            &format!("{path}\npartial,11.0000,12,0,1"),
        ),
        (
            "path --shortest",
            "start_x,start_y,goal_x,goal_y\n1,1,5,4",
            &format!("{path}\ncomplete,5.0000,5,0,4"),
        ),
    ] {
        assert_eq!(ask(query, csv).as_deref(), Ok(answer));
    }
}

#[test]
fn queries_as_people_save_them_read_like_clean_ones() {
    for csv in [
        "\u{feff}start_x,start_z,end_x,end_z\r\n1,1.5,11,3.5\r\n\r\n",
        "sep=;\nStart X;Start Z;End X;End Z\n1;1,5;11;3,5\n;;;\n",
        "My queries\n\n# by hand\nnote,end_z,end_x,start_poly,start_z,start_x\n\"a, b\", 3.5 ,\"11\",,1.5,1e0",
        "start_x\tstart_z\tend_x\tend_z\tstart_poly\r+1\t1.5\t11\t3.5\t0.0\r",
    ] {
        assert_eq!(ask("path", csv), ask("path", TRIP), "{csv}");
    }
}

#[test]
fn a_bad_query_is_refused_with_its_file_line_and_cause() {
    for (query, csv, words) in [
        (
            "path",
            TRIP.replace("11", "NaN"),
            "q.csv: line 2: end_x is \\\"NaN\\\", not a finite number",
        ),
        ("step", TRIP.replace("11", "1e6"), "line 2: end_x is 1000000, out of the range"),
        ("step", TRIP.replace("\n1,", "\n\n# note\n#N/A,"), "line 4: start_x is \\\"#N/A"),
        ("step", TRIP.replace("11", ""), "line 2: end_x is empty"),
        ("step", TRIP.replace('.', ","), "line 2: it has more values than the header has columns"),
        ("step", TRIP.replace(",end_z", ""), "the header has no column end_z"),
        (
            "step",
            TRIP.replace("z\n", "z,start_poly\n").replace("5\n", "5,3"),
            "the polygons are 0 to 2",
        ),
        (
            "step",
            TRIP.replace("z\n", "z,start_poly\n").replace("5\n", "5,2"),
            "that is 7 m from the point",
        ),
        ("nearest", TRIP.to_owned(), "no header names the column x"),
        ("path --closed 9", TRIP.to_owned(), "row.mesh: there is no polygon 9"),
        ("path --closed door", TRIP.to_owned(), "neither a polygon's number nor one of the gates"),
    ] {
        let failure = ask(query, &csv).unwrap_err();
        assert!(failure.contains(words) && failure.contains("code: 2"), "{failure}");
    }
}

#[test]
fn a_baked_level_is_queried_with_its_gate_closed_by_name() {
    let level = "v -2 0 -3\nv -2 0 9\nv 24 0 9\nv 24 0 -3\nf 1 2 3 4\no gate_door\nv 6 0 -4\nv 6 0 10\nv 6 3 3\nf 5 6 7";
    let files = [("level.obj", level), ("q.csv", TRIP)];
    let bake = "bake level.obj -o level.nav";
    assert!(
        nav(&files, &[bake, "path level.nav --queries q.csv"])
            .unwrap()
            .contains("\ncomplete,10.198")
    );
    assert!(
        nav(&files, &[bake, "path level.nav --queries q.csv --closed door"])
            .unwrap()
            .contains("\npartial")
    );
    assert!(
        nav(&files, &["bake level.obj -o level.obj"]).unwrap_err().contains("this is an input")
    );
}

#[test]
fn a_converted_mesh_keeps_its_polygons_and_can_be_drawn() {
    let files = [("row.mesh", ROW), ("q.csv", TRIP)];
    let convert = "convert row.mesh -o row.nav";
    assert_eq!(nav(&files, &[convert, "step row.nav --queries q.csv"]), ask("step", TRIP));
    let drawn = nav(&files, &[convert, "draw row.nav --queries q.csv -o row.svg"]);
    assert!(drawn.unwrap().ends_with("row.svg: 3 polygons"));
}
