//! Builds scenarios out of the pieces on which parsers go wrong.

use robotgate_core::{Agent, Dialect, Options};

use super::Scenario;

/// Makes the choices: a seeded generator, or a fuzzer's input. It returns a number below its argument.
pub(crate) struct Chooser<'a>(pub(crate) &'a mut dyn FnMut(usize) -> usize);

/// Alternatives are divided by `|`, and repeated to make them likelier.
const AGENT_FIELDS: &[u8] = b"User-agent|User-agent|user-agent|USER-AGENT|useragent|User Agent|user_agent|user-agents|user-agentx";
const RULE_FIELDS: &[u8] = b"Disallow|Disallow|Disallow|Allow|Allow|Allow|disallow|ALLOW|Disalow|disllow|allowed|Disallows";
const OTHER_LINES: &[u8] =
    b"|# Disallow: /|Crawl-delay: 1|crawl-delay: 2.5|Crawl-delay: x|Sitemap: /s|Site-map: /t|\
    Host: a|Noindex: /a|<p>a:b</p>|Allow|:|Request-rate: 1/5|Content-Signal: a=no|\xFF\xFE";
const NAMES: &[u8] =
    b"*|*|*|a|a|A|b|ab|a1|a/1|a b|a*|* a|*a||b, a|c,*|a-b|crawler-with-a-long-name";
const AGENTS: &[&str] =
    &["a", "a", "a,b", "b,a", "a1", "a b", "c", "*", "ab", "a#", "a\nallow:*,b"];
const COLONS: &[u8] = b": |: |: |: |: |:|:| : |:\t| |\xEF\xBC\x9A|:\xC2\xA0|:  ";
const MARGINS: &[u8] = b"|||||||||||| |\t|\x0B|\xC2\xA0|\xEF\xBB\xBF|\xC3\xAF\xC2\xBB\xC2\xBF";
const TAILS: &[u8] = b"||||||||||||||#| # a| b|\0a";
const LINE_ENDS: &[u8] = b"\n|\n|\n|\n|\n|\n|\r\n|\r\n|\r|\n\n|\n\r| |\t";
const STARTS: &[u8] = b"|||||||||\xEF\xBB\xBF|\xEF\xBB|\xEF|||||||||||\xFF\xFE|#\0\n\0";
const PLAIN: &[u8] = b"a|a|b|/|ab|?|=|.";
const ODD: &[u8] = b"a|b|/|/|?|?|%2F|%2f|%3A|:|%61|%|%2|2F|%C3%A9|%c3%a9|\xC3\xA9|\xFF|$|%24|%2A|~|%7e|!|[| |;|index.html|/..|/.|%2e|\\";
const ORIGINS: &[u8] = b"||||||http://h|https://www.a-rather-long-host.example:8080|x+y://u@h|//h|h|h:|1://h| http://h|http://h;";

/// The same scenarios on every run and every target.
pub(crate) fn scenarios(count: u64) -> impl Iterator<Item = Scenario> {
    (0..count).map(|seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        Chooser(&mut |limit| usize::try_from(rng.u32(..)).unwrap() % limit).scenario()
    })
}

impl Chooser<'_> {
    pub(crate) fn scenario(&mut self) -> Scenario {
        let pieces = if self.one_in(2) { PLAIN } else { ODD };
        let mut patterns = vec![b"/robots.txt".to_vec()];
        let mut text = self.one_of(STARTS).to_vec();
        // Enough wildcards under one head make the index change its strategy.
        let is_crowded = self.one_in(40);
        if is_crowded {
            text.extend(b"User-agent: *\n");
        }
        for number in 0..if is_crowded { 500 } else { self.below(24) } {
            let content = match self.below(10) {
                _ if is_crowded => {
                    let tail = format!("*{}{}", number % 20, "ab".repeat(number / 20));
                    patterns.push([b"/*", &self.run(pieces, 3)[..], tail.as_bytes()].concat());
                    self.record(b"Allow|Disallow", patterns.last().unwrap())
                }
                kind if kind < 2 || number == 0 => {
                    let name = self.one_of(NAMES);
                    self.record(AGENT_FIELDS, name)
                }
                2 => self.one_of(OTHER_LINES).to_vec(),
                _ => {
                    patterns.push(self.pattern(pieces));
                    self.record(RULE_FIELDS, patterns.last().unwrap())
                }
            };
            let [before, after, tail, end] =
                [MARGINS, MARGINS, TAILS, LINE_ENDS].map(|it| self.one_of(it));
            text.extend([before, &content, after, tail, end].concat());
        }
        text.truncate(text.len().saturating_sub(self.below(2)));

        let agent = Agent::exact(AGENTS[self.below(AGENTS.len())]).unwrap();
        let agent = if self.one_in(10) { agent.ignoring_star() } else { agent };
        let options = Options::new().with_dialect(Dialect::ALL[self.below(Dialect::ALL.len())]);
        let options = if self.one_in(10) {
            options.with_size_limit(self.below(text.len() + 2))
        } else {
            options
        };
        let urls = (0..8).map(|_| self.url(pieces, &patterns)).collect();
        Scenario { text, agent, options, urls }
    }

    fn record(&mut self, fields: &[u8], value: &[u8]) -> Vec<u8> {
        [self.one_of(fields), self.one_of(COLONS), value].concat()
    }

    fn pattern(&mut self, pieces: &[u8]) -> Vec<u8> {
        let mut pattern = self.one_of(b"/|/|/|/|/|/*|*|").to_vec();
        pattern.extend(self.run(pieces, 4));
        while self.one_in(3) && pattern.len() < 200 {
            pattern.push(b'*');
            pattern.extend(self.run(pieces, 3));
        }
        pattern.extend(self.one_of(b"||||$"));
        pattern
    }

    /// A URL that matches one of the patterns, or nearly does.
    fn url(&mut self, pieces: &[u8], patterns: &[Vec<u8>]) -> Vec<u8> {
        let pattern = &patterns[self.below(patterns.len())];
        let pattern = pattern.strip_suffix(b"$").unwrap_or(pattern);
        let kept = if self.one_in(6) { self.below(pattern.len() + 1) } else { pattern.len() };
        let mut url = self.one_of(ORIGINS).to_vec();
        if pattern.starts_with(b"*") {
            url.push(b'/');
        }
        for &byte in &pattern[..kept] {
            match byte {
                b'*' => url.extend(self.run(pieces, 4)),
                _ if pieces == ODD && self.one_in(16) => url.extend(format!("%{byte:02x}").bytes()),
                _ => url.push(byte),
            }
        }
        url.extend(self.run(pieces, 3));
        url.extend(self.one_of(b"|||||||||#a|*| |\r\n"));
        url
    }

    /// A few pieces. Now and then one is repeated, which slides the rest across SIMD blocks.
    fn run(&mut self, pieces: &[u8], limit: usize) -> Vec<u8> {
        let mut run = Vec::new();
        for _ in 0..self.below(limit) {
            let count = match self.below(100) {
                99 => self.below(300),
                90.. => self.below(40),
                _ => 1,
            };
            run.extend(self.one_of(pieces).repeat(count));
        }
        run
    }

    fn one_of<'a>(&mut self, alternatives: &'a [u8]) -> &'a [u8] {
        let mut all = alternatives.split(|&byte| byte == b'|');
        all.nth(self.below(all.clone().count())).unwrap()
    }

    /// False where a fuzzer's input has run out and every choice is 0.
    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        self.0(limit)
    }
}
