//! Streams a dsh session log, plain or in zstd frames, one line at a time.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::Value;

use super::dsh::{Feed, Item};
use crate::limits::{Limit, Limits};
use crate::text::parse_json;

const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
const FORMAT_VERSION: u64 = 0;

/// Reads the events of a log. Each error says what is wrong and on which line.
pub struct LogReader<'a> {
    lines: Box<dyn BufRead + Send + 'a>,
    limits: Limits,
    line: Vec<u8>,
    line_number: usize,
    feed: Feed,
    torn: bool,
}

impl<'a> LogReader<'a> {
    /// Reads as far as the header, and refuses a format version that it does not know.
    pub fn new(mut log: impl Read + Send + 'a, limits: &Limits) -> Result<Self, String> {
        let mut magic = Vec::new();
        log.by_ref().take(4).read_to_end(&mut magic).map_err(|error| error.to_string())?;
        let is_zstd = magic == ZSTD_MAGIC;
        let log = io::Cursor::new(magic).chain(log);
        let lines: Box<dyn BufRead + Send> = if is_zstd {
            Box::new(BufReader::new(zstd::Decoder::new(log).map_err(|error| error.to_string())?))
        } else {
            Box::new(BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(log)))
        };
        let mut reader = Self {
            lines,
            limits: limits.clone(),
            line: Vec::new(),
            line_number: 0,
            feed: Feed::default(),
            torn: false,
        };

        let not_a_log = |cause: &str| format!("this is not a dsh session log: {cause}");
        match reader.next_record().map_err(|cause| not_a_log(&cause))? {
            Some(header) if header["type"] != "session" => Err(not_a_log("its first line is not a `session` header")),
            Some(header) if header["version"] == FORMAT_VERSION => Ok(reader),
            Some(header) => Err(format!(
                "its format version is {:.40}, and this Stockade reads version {FORMAT_VERSION}",
                header["version"].to_string()
            )),
            None if reader.torn => Err(not_a_log("its first line is not a whole `session` header")),
            None => Err(not_a_log("it is empty")),
        }
    }

    /// What the next line amounts to, or `None` at the end.
    pub fn next_items(&mut self) -> Result<Option<Vec<Item>>, String> {
        match self.next_record()? {
            Some(record) => {
                self.feed.push(&record).map(Some).map_err(|cause| format!("line {}: {cause}", self.line_number))
            }
            None => Ok(self.feed.finish().map(|last| vec![last])),
        }
    }

    /// The line at which the log breaks off, as that of a live or crashed session can.
    pub fn torn_at(&self) -> Option<usize> {
        self.torn.then_some(self.line_number)
    }

    fn next_record(&mut self) -> Result<Option<Value>, String> {
        if !self.next_line()? {
            return Ok(None);
        }
        let error = match parse_json(self.line.trim_ascii_end()) {
            Ok(record) => return Ok(Some(record)),
            Err(error) => error,
        };
        let (damaged_line, is_cut) = (self.line_number, error.is_eof() || !self.line.ends_with(b"\n"));
        if is_cut && !self.next_line()? {
            (self.torn, self.line_number) = (true, damaged_line);
            return Ok(None);
        }
        let cause = error.to_string().replace(" at line 1 column ", " at column ");
        Err(format!("line {damaged_line} is not valid JSON: {cause}"))
    }

    /// Reads the next line that is not blank, and says whether there was one.
    fn next_line(&mut self) -> Result<bool, String> {
        while !self.torn {
            self.line.clear();
            self.line_number += 1;
            let max_bytes = self.limits.size(Limit::Message) as u64;
            match self.lines.by_ref().take(max_bytes + 2).read_until(b'\n', &mut self.line) {
                Ok(0) => break,
                Ok(length) => self.limits.check(Limit::Message, &format!("line {}", self.line_number), length - 1)?,
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => self.torn = true,
                Err(error) => return Err(format!("it is damaged at line {}: {error}", self.line_number)),
            }
            if !self.torn && !self.line.trim_ascii().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
