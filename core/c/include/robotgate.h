// robotgate: may this crawler fetch this URL, under this robots.txt?
//
// The library never allocates, keeps no global state and does no I/O. These rules hold throughout.
//
// Errors   A function returns ROBOTGATE_OK or an error code. One that returns bool is a shorthand,
//          which gives the cautious answer where there would be an error.
// Pointers NULL is an error, except for `options`, `on_sitemap` and `context`. Any other pointer
//          must be valid for its type, or for the length that follows it. Nothing that a call
//          writes to may overlap its other arguments.
// Text     It is a pointer and a length, and need not be UTF-8. Only agents and keys end in NUL.
// Storage  Declare each struct where you like: its definition gives its size and alignment. The
//          fields named `opaque` are the library's. Set a struct up before you use it; one that is
//          all zeros, or whose setting up failed, is refused with ROBOTGATE_ERROR_NOT_READY.
//          Nothing has to be freed.
// Lending  What a function "borrows" must stay in place, and you must not change it, for as long
//          as you use the result. Agents and options are copied.
// Threads  Any number can share a struct through const pointers. Other use must be one at a time.
// Callbacks must return, and must not use the struct whose function called them.

#ifndef ROBOTGATE_H
#define ROBOTGATE_H

// cbindgen writes this file: change the Rust source, and run `cargo xtask c --update`.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The size of a buffer in which a robotgate_table holds this many rules, on any target.
// The engine's tiny form, which microcontrollers get, needs only half.
#define ROBOTGATE_TABLE_BYTES(rules) (16 * (size_t)(rules))

// A bit of a policy, which is 0 by default: read 429 like any other 4xx, as RFC 9309 does.
#define ROBOTGATE_POLICY_429_AS_UNAVAILABLE 1

// A bit of a policy: read 5xx as 404, for a site that is known to answer so for missing pages.
#define ROBOTGATE_POLICY_5XX_AS_UNAVAILABLE 2

// A bit of a policy: let a response's headers keep it for longer than 24 hours.
#define ROBOTGATE_POLICY_LONG_MAX_AGE 4

// A bit of a policy: follow Google's schedule for a site that is unreachable.
#define ROBOTGATE_POLICY_GOOGLE_SCHEDULE 8

// The response arrived whole, or as far as it could count.
#define ROBOTGATE_FAILURE_NONE 0

// The host's name did not resolve.
#define ROBOTGATE_FAILURE_DNS 1

// The connection was refused or lost, or did not speak the protocol.
#define ROBOTGATE_FAILURE_CONNECTION 2

// The TLS handshake failed, or the certificate is not trusted.
#define ROBOTGATE_FAILURE_TLS 3

// The deadline passed.
#define ROBOTGATE_FAILURE_TIMEOUT 4

// The body broke off, or was badly chunked or compressed.
#define ROBOTGATE_FAILURE_BROKEN_BODY 5

// A redirect led to a scheme or an address that the client must not visit.
#define ROBOTGATE_FAILURE_REFUSED_REDIRECT 6

// Everything is disallowed.
#define ROBOTGATE_ACCESS_DISALLOW_ALL 0

// Everything is allowed.
#define ROBOTGATE_ACCESS_ALLOW_ALL 1

// Ask the rules of the body last found.
#define ROBOTGATE_ACCESS_BY_RULES 2

// A dialect: RFC 9309 matching, and files are read as people really save and type them.
#define ROBOTGATE_DIALECT_LENIENT 0

// A dialect: RFC 9309 matching, and only correctly spelled lines count.
#define ROBOTGATE_DIALECT_STRICT 1

// A dialect: verdict for verdict with Google's open-source parser, quirks included.
#define ROBOTGATE_DIALECT_GOOGLE 2

// The smallest buffer for a stream or a download. About 96% of real `*` groups fit in 4096.
#define ROBOTGATE_MIN_BUFFER 256

// `ROBOTGATE_OK`, or one of `ROBOTGATE_ERROR_*`. Later releases may add more.
typedef int32_t robotgate_error;

// A crawler's names in fallback order. It takes 144 bytes, aligned as a `uint64_t`.
typedef struct robotgate_agent {
    uint64_t opaque[18];
} robotgate_agent;

// How a file is read. NULL in place of these gives the defaults.
typedef struct robotgate_options {
    // One of `ROBOTGATE_DIALECT_*`.
    uint32_t dialect;
    // How many bytes of a file count, up to 256 MiB. 0 stands for the default of 512,000.
    size_t size_limit;
} robotgate_options;

// Whether a URL may be fetched, and why. After an error it is disallowed, for the reason `error`.
typedef struct robotgate_verdict {
    bool is_allowed;
    // What decided: `rule`, `no_rule`, `robots_txt`, `ambiguous_url`, `url_too_long`, `overflow`, `utf16`,
    // `other_origin`, or the outcome of a fetch. It ends in NUL, and lasts for ever.
    const char *reason;
    // The deciding rule's pattern within the borrowed text, with no NUL after it; or NULL.
    const char *rule;
    size_t rule_len;
    // The deciding rule's line, from 1. It is 0 without a rule, and after a stream.
    size_t line;
} robotgate_verdict;

// One of `ROBOTGATE_SIGNAL_*`. Signals never change a verdict.
typedef uint32_t robotgate_signal;

// Takes a sitemap's address, which has no NUL after it and lasts only for this call.
typedef void (*robotgate_on_sitemap)(void *context, const char *url, size_t url_len);

// What is known about one origin's robots.txt, apart from its body.
//
// These bytes are its stored form, which is the same on every platform. They have no checksum: for
// flash, use a `robotgate_site`.
typedef struct robotgate_state {
    uint8_t bytes[23];
} robotgate_state;

// What a state says. After an error a fetch is due, and everything is disallowed.
typedef struct robotgate_state_details {
    // When the file should be fetched again.
    uint64_t due_at;
    // `not_fetched`, `found`, `unavailable`, `unreachable`, `last_good_copy` or `given_up`.
    // It ends in NUL, and lasts for ever.
    const char *outcome;
    // One of `ROBOTGATE_ACCESS_*`.
    uint32_t access;
    // Whether to fetch now. That is also so if the clock has been set back past the last fetch.
    bool is_due;
    // Whether the body last found must be kept, because it applies or may come to apply again.
    bool has_copy;
} robotgate_state_details;

// The scheme, host and port of a URL. The texts are within the URL, in its own letter case.
typedef struct robotgate_origin {
    const char *scheme;
    size_t scheme_len;
    // An IPv6 address keeps its brackets.
    const char *host;
    size_t host_len;
    // It is -1 if the port is absent, or the default of http, https or ftp.
    int32_t port;
} robotgate_origin;

// One origin's fetch state and one agent's rules, read in place from a record in flash or RAM.
//
// It takes 200 bytes and 16 pointers, aligned as a `uint64_t`.
typedef struct robotgate_site {
    uint64_t opaque[25];
    size_t opaque_words[16];
} robotgate_site;

// What a stream kept: one agent's rules, crawl delay and signals.
//
// It takes 160 bytes and 8 pointers, aligned as a `uint64_t`.
typedef struct robotgate_kept {
    uint64_t opaque[20];
    size_t opaque_words[8];
} robotgate_kept;

// One fetch of a site's robots.txt, from the first request to a new record.
//
// It takes 304 bytes and 20 pointers, aligned as a `uint64_t`.
typedef struct robotgate_download {
    uint64_t opaque[38];
    size_t opaque_words[20];
} robotgate_download;

// Reads a file in chunks of any size, and keeps only what concerns one agent.
//
// It takes 160 bytes and 16 pointers, aligned as a `uint64_t`.
typedef struct robotgate_stream {
    uint64_t opaque[20];
    size_t opaque_words[16];
} robotgate_stream;

// The text that a stream kept, and what it noticed.
typedef struct robotgate_kept_details {
    // A small robots.txt with the same verdicts for this agent and dialect. No NUL follows it.
    const char *text;
    size_t text_len;
    // A size of buffer that holds the agent's rules.
    size_t needed_capacity;
    // How many sitemaps were not handed over, because their lines outgrew the free space.
    size_t lost_sitemaps;
    // The rules did not fit, so everything is disallowed.
    bool has_overflowed;
    // The file went on past the size limit, and was cut.
    bool is_truncated;
    // The file was UTF-16, and so held no rules.
    bool is_utf16;
} robotgate_kept_details;

// One agent's rules, as offsets into a borrowed file.
//
// It takes 160 bytes and 16 pointers, aligned as a `uint64_t`.
typedef struct robotgate_table {
    uint64_t opaque[20];
    size_t opaque_words[16];
} robotgate_table;

// The call did what was asked. That does not say that a URL is allowed.
#define ROBOTGATE_OK 0

// A pointer is NULL.
#define ROBOTGATE_ERROR_NULL 1

// A buffer is too short.
#define ROBOTGATE_ERROR_SHORT_BUFFER 2

// A struct was not set up, or has been finished.
#define ROBOTGATE_ERROR_NOT_READY 3

// A length, dialect, policy or failure is out of range, or the dialect was left out of this build.
#define ROBOTGATE_ERROR_RANGE 4

// The agent is a whole browser-style header, a purpose, several known crawlers or one among other
// words. Or it is not UTF-8, or has over 7 names or 120 bytes.
#define ROBOTGATE_ERROR_AGENT 5

// The URL lacks a scheme or an ASCII host, or its port is malformed.
#define ROBOTGATE_ERROR_ORIGIN 6

// The stored bytes are erased, half written or damaged.
#define ROBOTGATE_ERROR_NOTHING_STORED 7

// The stored bytes are of a later format.
#define ROBOTGATE_ERROR_UNKNOWN_VERSION 8

// The record is for another origin, agent or dialect.
#define ROBOTGATE_ERROR_FOREIGN 9

// The buffer holds the record that the site is using.
#define ROBOTGATE_ERROR_OVERLAP 10

// The site has no rules that apply now.
#define ROBOTGATE_ERROR_NO_RULES 11

// The file is UTF-16, or its rules overflowed their buffer, so the crawl delay and the signals are not known.
#define ROBOTGATE_ERROR_NOT_KNOWN 12

// The site refuses that use. It is also the answer for a URL that cannot be judged, or after an error.
#define ROBOTGATE_SIGNAL_NO 0

// The site permits it.
#define ROBOTGATE_SIGNAL_YES 1

// No signal speaks of it.
#define ROBOTGATE_SIGNAL_UNSTATED 2

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Sets up an agent from a name or a comma list of names, always taken as given.
//
// Each name is cut at its first `/` or `(`, so `ExampleBot/1.0` is `ExampleBot`. An agent with
// no name obeys only the `*` group.
robotgate_error robotgate_agent_exact(struct robotgate_agent *agent, const char *names);

// The same, with a known crawler's documented habits: Googlebot-News falls back to Googlebot.
robotgate_error robotgate_agent_init(struct robotgate_agent *agent, const char *names);

// Judges one URL, or a path, in one pass over a file. The verdict borrows the text.
//
// This is the fastest way to ask one question. For more, use a `robotgate_table`.
robotgate_error robotgate_check(const void *text,
                                size_t text_len,
                                const struct robotgate_agent *agent,
                                const struct robotgate_options *options,
                                const char *url,
                                size_t url_len,
                                struct robotgate_verdict *verdict);

// Finds how long a file asks the agent to wait between requests.
//
// That is in milliseconds, rounded up and at most `UINT32_MAX`. It is 0 if the file does not say.
robotgate_error robotgate_crawl_delay(const void *text,
                                      size_t text_len,
                                      const struct robotgate_agent *agent,
                                      const struct robotgate_options *options,
                                      uint32_t *millis);

// Finds whether a file's content signals permit the agent a use of a URL, or a path.
//
// `key` is the use, such as `ai-train`, `ai-input` or `search`, and ends in NUL.
robotgate_error robotgate_permits(const void *text,
                                  size_t text_len,
                                  const struct robotgate_agent *agent,
                                  const struct robotgate_options *options,
                                  const char *key,
                                  const char *url,
                                  size_t url_len,
                                  robotgate_signal *signal);

// Hands each sitemap address of a file to `on_sitemap`, byte for byte.
robotgate_error robotgate_sitemaps(const void *text,
                                   size_t text_len,
                                   const struct robotgate_options *options,
                                   robotgate_on_sitemap on_sitemap,
                                   void *context);

// A sentence for people. It is never NULL, and lasts for ever.
const char *robotgate_error_message(robotgate_error error);

// Finds what a state says at the time `now`, in seconds on any clock that keeps running.
robotgate_error robotgate_state_read(const struct robotgate_state *state,
                                     uint64_t now,
                                     struct robotgate_state_details *details);

// Finds the origin of a whole URL, which it borrows. An error leaves `origin` as it was.
robotgate_error robotgate_origin_of(const char *url,
                                    size_t url_len,
                                    struct robotgate_origin *origin);

// Writes the address of the robots.txt that governs a whole URL, and a NUL.
//
// Two URLs have one origin exactly if this is the same for both. `url_len + 12` bytes are enough.
robotgate_error robotgate_robots_url(const char *url,
                                     size_t url_len,
                                     char *buffer,
                                     size_t buffer_len);

// Sets up the site that any whole URL of it names, and borrows that URL.
//
// Until it loads a record, a fetch is due and everything is disallowed.
robotgate_error robotgate_site_init(struct robotgate_site *site,
                                    const char *url,
                                    size_t url_len,
                                    const struct robotgate_agent *agent,
                                    const struct robotgate_options *options);

// Takes the site's state and rules from the record that `bytes` starts with, and borrows those.
//
// They can be a whole page of flash. After an error the site is as if it was never asked, so the
// cure is always to fetch.
robotgate_error robotgate_site_load(struct robotgate_site *site,
                                    const void *bytes,
                                    size_t bytes_len);

// Takes the state of a new record that is not worth storing, and says whether it did.
//
// That is so if it has the same rules as the one that was loaded, and is under six hours newer. It
// is not borrowed. Otherwise, and after an error, this is false: store the record, and load it.
bool robotgate_site_renew(struct robotgate_site *site, const void *record, size_t record_len);

// Whether to fetch at the time `now`, in seconds on any clock that keeps running, across reboots too.
//
// It is true after an error.
bool robotgate_site_is_due(const struct robotgate_site *site,
                           uint64_t now);

// Whether a path, or a URL of this origin, may be fetched. It is false after an error.
bool robotgate_site_is_allowed(const struct robotgate_site *site, const char *url, size_t url_len);

// Whether a path, or a URL of this origin, may be fetched, and why.
robotgate_error robotgate_site_check(const struct robotgate_site *site,
                                     const char *url,
                                     size_t url_len,
                                     struct robotgate_verdict *verdict);

// Gives the site's fetch state. An error leaves `state` as it was.
robotgate_error robotgate_site_state(const struct robotgate_site *site,
                                     struct robotgate_state *state);

// Sets up `kept` with the site's rules, for their crawl delay, signals and details. It borrows the record.
//
// It is `ROBOTGATE_ERROR_NO_RULES` while the fetches alone allow or disallow everything.
robotgate_error robotgate_site_kept(const struct robotgate_site *site,
                                    struct robotgate_kept *kept);

// Starts a fetch, which borrows the site and a buffer of at least `ROBOTGATE_MIN_BUFFER` bytes.
//
// The site answers from its old record meanwhile, so that must be somewhere else. `policy` is 0, or
// bits of `ROBOTGATE_POLICY_*`.
robotgate_error robotgate_download_init(struct robotgate_download *download,
                                        const struct robotgate_site *site,
                                        void *buffer,
                                        size_t buffer_len,
                                        uint32_t policy);

// Writes the URL to send a GET of, and a NUL. It is ASCII, and empty once the body has started.
robotgate_error robotgate_download_url(const struct robotgate_download *download,
                                       char *buffer,
                                       size_t buffer_len);

// Reports the response's HTTP status, before or after its headers.
robotgate_error robotgate_download_status(struct robotgate_download *download, uint16_t status);

// Reports a header of the response. Pass them all. An error ends the download.
robotgate_error robotgate_download_header(struct robotgate_download *download,
                                          const char *name,
                                          size_t name_len,
                                          const char *value,
                                          size_t value_len);

// Follows the response if it is a redirect, and says whether there is a new URL to request.
//
// A redirect that is not followed leaves the site unreachable. That is so for a target that is not
// http or https, has a host that is not ASCII, or does not fit the buffer beside the present URL. A
// sixth redirect counts as a missing file. It is false after an error.
bool robotgate_download_follow(struct robotgate_download *download);

// Reads the next chunk of the body, and hands over each sitemap that ends in it.
//
// A body that is still chunked or compressed, or that comes before its status, leaves the site
// unreachable. That of an error or a redirect is ignored. An empty chunk may be NULL. An error
// ends the download.
robotgate_error robotgate_download_feed(struct robotgate_download *download,
                                        const void *chunk,
                                        size_t chunk_len,
                                        robotgate_on_sitemap on_sitemap,
                                        void *context);

// Whether no more of this response's body can count. It is true after an error.
bool robotgate_download_is_done(const struct robotgate_download *download);

// Ends the fetch at the time `now`, and leaves the site's new record at the start of the buffer.
//
// Call it after a failure too, with one of `ROBOTGATE_FAILURE_*`: the record then keeps the last
// good copy, and when to try again. Unless `robotgate_site_renew` takes those `record_len`
// bytes, store them, and load them into the site.
robotgate_error robotgate_download_finish(struct robotgate_download *download,
                                          uint32_t failure,
                                          uint64_t now,
                                          robotgate_on_sitemap on_sitemap,
                                          void *context,
                                          size_t *record_len);

// Sets up a stream that borrows a buffer of at least `ROBOTGATE_MIN_BUFFER` bytes.
robotgate_error robotgate_stream_init(struct robotgate_stream *stream,
                                      void *buffer,
                                      size_t buffer_len,
                                      const struct robotgate_agent *agent,
                                      const struct robotgate_options *options);

// Reads the next chunk, and hands over each sitemap that ends in it.
//
// An empty chunk may be NULL. An error ends the stream, since part of the file would be missing.
robotgate_error robotgate_stream_feed(struct robotgate_stream *stream,
                                      const void *chunk,
                                      size_t chunk_len,
                                      robotgate_on_sitemap on_sitemap,
                                      void *context);

// Whether nothing more can count, so that the download can stop. It is true after an error.
bool robotgate_stream_is_done(const struct robotgate_stream *stream);

// Ends the stream, hands over a sitemap on the last line, and sets up `kept`, which borrows the buffer.
//
// Call it only if the whole body arrived: one that broke off must not be used as rules.
robotgate_error robotgate_stream_finish(struct robotgate_stream *stream,
                                        robotgate_on_sitemap on_sitemap,
                                        void *context,
                                        struct robotgate_kept *kept);

// Whether a URL, or a path, may be fetched. It is false after an error.
bool robotgate_kept_is_allowed(const struct robotgate_kept *kept, const char *url, size_t url_len);

// Whether a URL, or a path, may be fetched, and why.
robotgate_error robotgate_kept_check(const struct robotgate_kept *kept,
                                     const char *url,
                                     size_t url_len,
                                     struct robotgate_verdict *verdict);

// As `robotgate_crawl_delay`. After an overflow it is `ROBOTGATE_ERROR_NOT_KNOWN`.
robotgate_error robotgate_kept_crawl_delay(const struct robotgate_kept *kept, uint32_t *millis);

// As `robotgate_permits`. After an overflow it is `ROBOTGATE_ERROR_NOT_KNOWN`.
robotgate_error robotgate_kept_permits(const struct robotgate_kept *kept,
                                       const char *key,
                                       const char *url,
                                       size_t url_len,
                                       robotgate_signal *signal);

// Gives the kept text, and what the stream noticed. An error leaves `details` as it was.
robotgate_error robotgate_kept_read(const struct robotgate_kept *kept,
                                    struct robotgate_kept_details *details);

// Sets up a table that borrows a buffer, for one file after another.
//
// `ROBOTGATE_TABLE_BYTES` gives a size for the buffer, which needs no alignment. A table that is too
// small never changes a verdict: it answers by reading the file again, which is slower.
robotgate_error robotgate_table_init(struct robotgate_table *table,
                                     void *buffer,
                                     size_t buffer_len);

// Fills the table with a file's rules for the agent, in place of any before. It borrows the text.
robotgate_error robotgate_table_parse(struct robotgate_table *table,
                                      const void *text,
                                      size_t text_len,
                                      const struct robotgate_agent *agent,
                                      const struct robotgate_options *options);

// Whether a URL, or a path, may be fetched. It is false after an error.
//
// This is faster than `robotgate_table_check`, which counts the lines before the rule.
bool robotgate_table_is_allowed(const struct robotgate_table *table,
                                const char *url,
                                size_t url_len);

// Whether a URL, or a path, may be fetched, and why.
robotgate_error robotgate_table_check(const struct robotgate_table *table,
                                      const char *url,
                                      size_t url_len,
                                      struct robotgate_verdict *verdict);

// Finds how many rules the agent has. A table for so many would hold them all.
robotgate_error robotgate_table_needed_capacity(const struct robotgate_table *table, size_t *rules);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ROBOTGATE_H */
