//! FTP, against a scripted server.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use robotgate::fetch::{Answer, Cause, Failure, Outcome};

use crate::server::listen;
use crate::{RULES, ask, assert_by_rules, builder, unreachable};

/// Asks a server that gives these replies to PASS, to RETR, and after the file.
fn ask_server([login, opening, closing]: [u16; 3]) -> Answer {
    let port = listen(move |mut control| {
        let data = TcpListener::bind("127.0.0.1:0")?;
        let port = data.local_addr()?.port();
        // PASV names this decoy, which never sends the file, where loopback has a second address.
        let decoy = TcpListener::bind(("127.0.0.2", port));
        let (host, [high, low]) = (if decoy.is_ok() { 2 } else { 1 }, port.to_be_bytes());
        write!(control, "220 Hello\r\n")?;
        for command in BufReader::new(control.try_clone()?).lines() {
            let reply = match command?.as_str() {
                "USER anonymous" => 331,
                "PASS anonymous@" => login,
                "TYPE I" => 200,
                "PASV" => {
                    write!(control, "227 Entering Passive Mode (127,0,0,{host},{high},{low})\r\n")?;
                    continue;
                }
                "RETR robots.txt" if opening == 150 => {
                    write!(control, "150 Sending\r\n")?;
                    data.accept()?.0.write_all(RULES.as_bytes())?;
                    closing
                }
                "RETR robots.txt" => opening,
                _ => 500,
            };
            write!(control, "{reply} Done\r\n")?;
        }
        Ok(())
    });
    ask(builder(), &format!("ftp://files.test:{port}/private"))
}

#[test]
fn an_anonymous_download_brings_the_rules() {
    assert_by_rules(&ask_server([230, 150, 226]));
}

#[test]
fn only_a_550_for_the_file_counts_as_missing() {
    for (replies, outcome) in [
        ([230, 550, 0], Outcome::Unavailable(Cause::FtpReply(550))),
        ([230, 450, 0], Outcome::Unreachable(Cause::FtpReply(450))),
        ([230, 226, 0], unreachable(Failure::Connection)),
        ([230, 150, 426], unreachable(Failure::BrokenBody)),
        ([230, 150, 550], unreachable(Failure::BrokenBody)),
        ([530, 0, 0], unreachable(Failure::Connection)),
        ([550, 0, 0], unreachable(Failure::Connection)),
    ] {
        assert_eq!(ask_server(replies).outcome(), outcome, "{replies:?}");
    }
}

/// The URL of an FTP server that refuses `PASV` with 550, and may have `EPSV`.
fn ftp_without_pasv(has_epsv: bool) -> String {
    let port = listen(move |mut control| {
        let data = TcpListener::bind("127.0.0.1:0")?;
        write!(control, "220 Hello\r\n")?;
        for command in BufReader::new(control.try_clone()?).lines() {
            let reply = match command?.split(' ').next().unwrap_or_default() {
                "USER" => "230 Welcome".into(),
                "TYPE" => "200 Binary".into(),
                "EPSV" if has_epsv => format!("229 Passive (|||{}|)", data.local_addr()?.port()),
                "RETR" => {
                    write!(control, "150 Sending\r\n")?;
                    data.accept()?.0.write_all(RULES.as_bytes())?;
                    "226 Sent".into()
                }
                _ => "550 Permission denied".to_owned(),
            };
            write!(control, "{reply}\r\n")?;
        }
        Ok(())
    });
    format!("ftp://127.0.0.1:{port}/private")
}

#[test]
fn a_refusal_of_pasv_says_nothing_about_the_file() {
    assert_by_rules(&ask(builder(), &ftp_without_pasv(true)));
    assert_eq!(
        ask(builder(), &ftp_without_pasv(false)).outcome(),
        unreachable(Failure::Connection)
    );
}
