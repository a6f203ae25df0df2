// Calls every function of the header, rightly and wrongly.

#include <robotgate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT(literal) literal, strlen(literal)
#define CHECK(claim) check(claim, #claim, __LINE__)
#define OK(call) CHECK((call) == ROBOTGATE_OK)
#define FAILS(call, name) CHECK((call) == ROBOTGATE_ERROR_##name)

static const char file[] = "Sitemap: /a.xml\nUser-agent: *\nCrawl-delay: 1.5001\nDisallow: /cart\n"
                           "Dissallow: /typo\nUser-agent: Googlebot\nDisallow: /\nSitemap: /b.xml";
static const char home[] = "https://example.com/";
static const uint64_t day = 86400;

static int failures;
static robotgate_agent agent;
static robotgate_verdict verdict;
static char buffer[ROBOTGATE_MIN_BUFFER];

static void check(bool holds, const char *claim, int line) {
    if (!holds) {
        printf("api.c:%d: %s\n", line, claim);
        failures++;
    }
}

static bool is_text(const char *text, size_t len, const char *expected) {
    return len == strlen(expected) && memcmp(text, expected, len) == 0;
}

static bool is_verdict(bool is_allowed, const char *reason) {
    return verdict.is_allowed == is_allowed && strcmp(verdict.reason, reason) == 0;
}

// Appends to the string in `context`.
static void collect(void *context, const char *url, size_t url_len) {
    strncat(context, url, url_len);
}

static void one_check(void) {
    static char long_url[16385];
    OK(robotgate_check(TEXT(file), &agent, NULL, TEXT("https://example.com/cart/1"), &verdict));
    CHECK(is_verdict(false, "rule") && verdict.line == 4);
    CHECK(is_text(verdict.rule, verdict.rule_len, "/cart"));
    OK(robotgate_check(TEXT(file), &agent, NULL, TEXT("/"), &verdict));
    CHECK(is_verdict(true, "no_rule") && verdict.rule == NULL && verdict.line == 0);
    FAILS(robotgate_check(NULL, 0, &agent, NULL, TEXT("/"), &verdict), NULL);
    CHECK(is_verdict(false, "error"));
    OK(robotgate_check(TEXT(file), &agent, NULL, TEXT("/robots.txt"), &verdict));
    CHECK(is_verdict(true, "robots_txt"));
    OK(robotgate_check(TEXT(file), &agent, NULL, TEXT("page.html"), &verdict));
    CHECK(is_verdict(false, "ambiguous_url"));
    OK(robotgate_check(TEXT(file), &agent, NULL, long_url, sizeof long_url, &verdict));
    CHECK(is_verdict(false, "url_too_long"));

    FAILS(robotgate_check(TEXT(file), NULL, NULL, TEXT("/"), &verdict), NULL);
    FAILS(robotgate_check(TEXT(file), &agent, NULL, NULL, 0, &verdict), NULL);
    FAILS(robotgate_check(TEXT(file), &agent, NULL, TEXT("/"), NULL), NULL);
    FAILS(robotgate_check(file, (size_t)-1, &agent, NULL, TEXT("/"), &verdict), RANGE);
}

static void options_and_agents(void) {
    const robotgate_options strict = {ROBOTGATE_DIALECT_STRICT, 0};
    const robotgate_options cut = {ROBOTGATE_DIALECT_LENIENT, 20};
    const robotgate_options unknown = {3, 0};
    OK(robotgate_check(TEXT(file), &agent, &strict, TEXT("/typo"), &verdict));
    CHECK(verdict.is_allowed);
    OK(robotgate_check(TEXT(file), &agent, &cut, TEXT("/cart"), &verdict));
    CHECK(verdict.is_allowed);
    FAILS(robotgate_check(TEXT(file), &agent, &unknown, TEXT("/"), &verdict), RANGE);

    robotgate_agent other;
    OK(robotgate_agent_init(&other, "Googlebot-News/2.1"));
    OK(robotgate_check(TEXT(file), &other, NULL, TEXT("/"), &verdict));
    CHECK(!verdict.is_allowed);
    OK(robotgate_agent_exact(&other, "Googlebot-News"));
    OK(robotgate_check(TEXT(file), &other, NULL, TEXT("/"), &verdict));
    CHECK(verdict.is_allowed);
    FAILS(robotgate_agent_exact(&other, "Mozilla/5.0"), AGENT);
    FAILS(robotgate_check(TEXT(file), &other, NULL, TEXT("/"), &verdict), NOT_READY);
    FAILS(robotgate_agent_exact(&other, "\xFF"), AGENT);
    FAILS(robotgate_agent_init(&other, NULL), NULL);
    FAILS(robotgate_agent_exact(NULL, "Bot"), NULL);
}

static void delays_and_sitemaps(void) {
    uint32_t millis = 0;
    OK(robotgate_crawl_delay(TEXT(file), &agent, NULL, &millis));
    CHECK(millis == 1501);
    OK(robotgate_crawl_delay(TEXT("User-agent: *\nCrawl-delay: 9999999"), &agent, NULL, &millis));
    CHECK(millis == UINT32_MAX);
    OK(robotgate_crawl_delay(TEXT(""), &agent, NULL, &millis));
    CHECK(millis == 0);
    FAILS(robotgate_crawl_delay(TEXT(file), &agent, NULL, NULL), NULL);

    char sitemaps[32] = "";
    OK(robotgate_sitemaps(TEXT(file), NULL, collect, sitemaps));
    CHECK(strcmp(sitemaps, "/a.xml/b.xml") == 0);
    FAILS(robotgate_sitemaps(NULL, 1, NULL, collect, sitemaps), NULL);
}

static void signals(void) {
    static const char text[] = "User-agent: *\nContent-Signal: search=yes, ai-train=no\n"
                               "Content-Usage: /free train-ai=y";
    static const struct {
        const char *key;
        const char *url;
        robotgate_signal expected;
    } cases[] = {
        {"ai-train", "/a", ROBOTGATE_SIGNAL_NO},       {"ai-train", "/free", ROBOTGATE_SIGNAL_YES},
        {"ai-input", "/a", ROBOTGATE_SIGNAL_UNSTATED}, {"search", "a", ROBOTGATE_SIGNAL_NO},
    };
    robotgate_stream stream;
    robotgate_kept kept;
    robotgate_signal signal = ROBOTGATE_SIGNAL_YES;
    OK(robotgate_stream_init(&stream, buffer, sizeof buffer, &agent, NULL));
    OK(robotgate_stream_feed(&stream, TEXT(text), NULL, NULL));
    OK(robotgate_stream_finish(&stream, NULL, NULL, &kept));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        OK(robotgate_permits(TEXT(text), &agent, NULL, cases[i].key, TEXT(cases[i].url), &signal));
        CHECK(signal == cases[i].expected);
        OK(robotgate_kept_permits(&kept, cases[i].key, TEXT(cases[i].url), &signal));
        CHECK(signal == cases[i].expected);
    }
    FAILS(robotgate_kept_permits(&kept, NULL, TEXT("/"), &signal), NULL);
}

static void tables(void) {
    robotgate_table table;
    // The buffer is not aligned, and is at first too small.
    for (size_t len = 0; len <= ROBOTGATE_TABLE_BYTES(3); len++) {
        size_t rules = 0;
        OK(robotgate_table_init(&table, buffer + 1, len));
        FAILS(robotgate_table_check(&table, TEXT("/"), &verdict), NOT_READY);
        OK(robotgate_table_parse(&table, TEXT(file), &agent, NULL));
        OK(robotgate_table_needed_capacity(&table, &rules));
        OK(robotgate_table_check(&table, TEXT("/typo"), &verdict));
        CHECK(rules == 2 && is_verdict(false, "rule") && verdict.line == 5);
        CHECK(robotgate_table_is_allowed(&table, TEXT("/")));
    }
    CHECK(!robotgate_table_is_allowed(&table, NULL, 0));
    CHECK(!robotgate_table_is_allowed(NULL, TEXT("/")));
    FAILS(robotgate_table_parse(&table, NULL, 0, &agent, NULL), NULL);
    CHECK(!robotgate_table_is_allowed(&table, TEXT("/")));
    FAILS(robotgate_table_init(&table, NULL, 0), NULL);
}

static void streams(void) {
    static robotgate_stream stream;
    robotgate_kept kept;
    robotgate_kept_details details;
    uint32_t millis = 0;
    char sitemaps[32] = "";
    FAILS(robotgate_stream_feed(&stream, TEXT(file), NULL, NULL), NOT_READY);
    FAILS(robotgate_stream_init(&stream, buffer, sizeof buffer - 1, &agent, NULL), SHORT_BUFFER);

    OK(robotgate_stream_init(&stream, buffer, sizeof buffer, &agent, NULL));
    OK(robotgate_stream_feed(&stream, NULL, 0, NULL, NULL));
    OK(robotgate_stream_feed(&stream, TEXT(file), collect, sitemaps));
    CHECK(!robotgate_stream_is_done(&stream));
    OK(robotgate_stream_finish(&stream, collect, sitemaps, &kept));
    OK(robotgate_kept_read(&kept, &details));
    OK(robotgate_kept_crawl_delay(&kept, &millis));
    CHECK(strcmp(sitemaps, "/a.xml/b.xml") == 0 && millis == 1501 && !details.has_overflowed);
    CHECK(is_text(details.text, details.text_len,
                  "user-agent:*\ncrawl-delay:1.5001\ndisallow:/cart\ndisallow:/typo\n"));
    FAILS(robotgate_stream_finish(&stream, NULL, NULL, &kept), NOT_READY);
    CHECK(!robotgate_kept_is_allowed(&kept, TEXT("/")));

    OK(robotgate_stream_init(&stream, buffer, sizeof buffer, &agent, NULL));
    for (int i = 0; i < 20; i++) {
        OK(robotgate_stream_feed(&stream, TEXT("User-agent: *\nAllow: /everything\n"), NULL, NULL));
    }
    OK(robotgate_stream_finish(&stream, NULL, NULL, &kept));
    OK(robotgate_kept_read(&kept, &details));
    OK(robotgate_kept_check(&kept, TEXT("/"), &verdict));
    CHECK(is_verdict(false, "overflow") && details.needed_capacity > sizeof buffer);
    robotgate_signal signal = ROBOTGATE_SIGNAL_YES;
    FAILS(robotgate_kept_crawl_delay(&kept, &millis), NOT_KNOWN);
    FAILS(robotgate_kept_permits(&kept, "ai-train", TEXT("/"), &signal), NOT_KNOWN);
    CHECK(signal == ROBOTGATE_SIGNAL_NO);
    FAILS(robotgate_crawl_delay("\xFF\xFEU\0", 4, &agent, NULL, &millis), NOT_KNOWN);

    OK(robotgate_stream_init(&stream, buffer, sizeof buffer, &agent, NULL));
    FAILS(robotgate_stream_feed(&stream, NULL, 9, NULL, NULL), NULL);
    CHECK(robotgate_stream_is_done(&stream));
    FAILS(robotgate_stream_finish(&stream, NULL, NULL, &kept), NOT_READY);
}

static void origins(void) {
    static const char url[] = "HTTPS://me@Example.com:8443/a?b";
    static const char robots_url[] = "https://example.com:8443/robots.txt";
    robotgate_origin origin;
    OK(robotgate_origin_of(TEXT(url), &origin));
    CHECK(is_text(origin.scheme, origin.scheme_len, "HTTPS") && origin.port == 8443);
    CHECK(is_text(origin.host, origin.host_len, "Example.com"));
    OK(robotgate_origin_of(TEXT("http://example.com:80"), &origin));
    CHECK(origin.port == -1);
    FAILS(robotgate_origin_of(TEXT("/a"), &origin), ORIGIN);

    OK(robotgate_robots_url(TEXT(url), buffer, sizeof robots_url));
    CHECK(strcmp(buffer, robots_url) == 0);
    FAILS(robotgate_robots_url(TEXT(url), buffer, sizeof robots_url - 1), SHORT_BUFFER);
    CHECK(buffer[0] == '\0');
    FAILS(robotgate_robots_url(TEXT(url), buffer, 0), SHORT_BUFFER);
    FAILS(robotgate_robots_url(TEXT(url), NULL, 99), NULL);
}

// Fetches once more, and keeps the record in the half of `records` that the site does not use.
static robotgate_state answer(robotgate_site *site, char records[2][ROBOTGATE_MIN_BUFFER],
                              uint32_t policy, uint16_t status, uint64_t days) {
    char *record = records[days % 2];
    robotgate_download download;
    robotgate_state state = {{0}};
    size_t len = 0;
    OK(robotgate_download_init(&download, site, record, ROBOTGATE_MIN_BUFFER, policy));
    OK(robotgate_download_status(&download, status));
    OK(robotgate_download_finish(&download, ROBOTGATE_FAILURE_NONE, days * day, NULL, NULL, &len));
    OK(robotgate_site_load(site, record, len));
    OK(robotgate_site_state(site, &state));
    return state;
}

static bool says(const robotgate_state *state, const char *outcome, uint32_t access) {
    robotgate_state_details details;
    OK(robotgate_state_read(state, 0, &details));
    return strcmp(details.outcome, outcome) == 0 && details.access == access;
}

static void outages(void) {
    static char records[2][ROBOTGATE_MIN_BUFFER];
    robotgate_site site;
    robotgate_state state;
    robotgate_state_details details;
    OK(robotgate_site_init(&site, TEXT(home), &agent, NULL));
    OK(robotgate_site_state(&site, &state));
    CHECK(says(&state, "not_fetched", ROBOTGATE_ACCESS_DISALLOW_ALL));
    state = answer(&site, records, ROBOTGATE_POLICY_429_AS_UNAVAILABLE, 429, 0);
    CHECK(says(&state, "unavailable", ROBOTGATE_ACCESS_ALLOW_ALL));
    for (uint64_t days = 1; days < 40; days++) {
        state = answer(&site, records, 0, 429, days);
    }
    CHECK(says(&state, "given_up", ROBOTGATE_ACCESS_ALLOW_ALL));
    state = answer(&site, records, 0, 200, 40);
    OK(robotgate_state_read(&state, 40 * day, &details));
    CHECK(details.due_at == 41 * day && !details.is_due && details.has_copy);
    for (uint64_t days = 41; days < 80; days++) {
        state = answer(&site, records, 0, 500, days);
    }
    CHECK(says(&state, "last_good_copy", ROBOTGATE_ACCESS_BY_RULES));

    memset(&state, 0xFF, sizeof state);
    FAILS(robotgate_state_read(&state, 0, &details), NOTHING_STORED);
    CHECK(details.is_due && details.access == ROBOTGATE_ACCESS_DISALLOW_ALL);
    state.bytes[0] = 2;
    FAILS(robotgate_state_read(&state, 0, &details), UNKNOWN_VERSION);
}

static void sites(void) {
    static char second[ROBOTGATE_MIN_BUFFER];
    robotgate_site site;
    robotgate_download download;
    robotgate_kept kept;
    robotgate_state state;
    size_t len = 0;
    char url[32];
    char sitemaps[32] = "";
    FAILS(robotgate_site_init(&site, TEXT("example.com"), &agent, NULL), ORIGIN);
    CHECK(robotgate_site_is_due(&site, 0) && !robotgate_site_is_allowed(&site, TEXT("/")));
    OK(robotgate_site_init(&site, TEXT(home), &agent, NULL));
    FAILS(robotgate_site_kept(&site, &kept), NO_RULES);
    FAILS(robotgate_download_init(&download, &site, buffer, 255, 0), SHORT_BUFFER);
    FAILS(robotgate_download_init(&download, &site, buffer, sizeof buffer, 16), RANGE);

    OK(robotgate_download_init(&download, &site, buffer, sizeof buffer, 0));
    FAILS(robotgate_download_url(&download, url, 30), SHORT_BUFFER);
    OK(robotgate_download_header(&download, TEXT("Location"), TEXT("r.txt")));
    OK(robotgate_download_status(&download, 302));
    CHECK(robotgate_download_is_done(&download) && robotgate_download_follow(&download));
    OK(robotgate_download_url(&download, url, sizeof url));
    CHECK(strcmp(url, "https://example.com/r.txt") == 0);
    OK(robotgate_download_status(&download, 200));
    OK(robotgate_download_feed(&download, TEXT(file), collect, sitemaps));
    OK(robotgate_download_finish(&download, ROBOTGATE_FAILURE_NONE, 0, collect, sitemaps, &len));
    FAILS(robotgate_site_load(&site, buffer, len - 1), NOTHING_STORED);
    CHECK(!robotgate_site_renew(&site, buffer, len));
    OK(robotgate_site_load(&site, buffer, len));
    OK(robotgate_site_kept(&site, &kept));
    CHECK(strcmp(sitemaps, "/a.xml/b.xml") == 0 && robotgate_kept_is_allowed(&kept, TEXT("/")));
    CHECK(!robotgate_site_is_due(&site, day - 1) && robotgate_site_is_due(&site, day));

    FAILS(robotgate_download_init(&download, &site, buffer, sizeof buffer, 0), OVERLAP);
    OK(robotgate_download_init(&download, &site, second, sizeof second, 0));
    FAILS(robotgate_download_header(&download, TEXT("Location"), NULL, 9), NULL);
    FAILS(robotgate_download_finish(&download, 0, day, NULL, NULL, &len), NOT_READY);
    OK(robotgate_download_init(&download, &site, second, sizeof second, 0));
    OK(robotgate_download_finish(&download, ROBOTGATE_FAILURE_TIMEOUT, day, NULL, NULL, &len));
    CHECK(!robotgate_site_renew(&site, second, len));
    OK(robotgate_site_load(&site, second, len));
    OK(robotgate_site_check(&site, TEXT("/"), &verdict));
    OK(robotgate_site_state(&site, &state));
    CHECK(is_verdict(false, "unreachable"));
    CHECK(says(&state, "unreachable", ROBOTGATE_ACCESS_DISALLOW_ALL));

    OK(robotgate_site_init(&site, TEXT("https://example.org/"), &agent, NULL));
    FAILS(robotgate_site_load(&site, second, len), FOREIGN);
    FAILS(robotgate_site_load(&site, NULL, len), NULL);
}

static void messages(void) {
    const char *unknown = robotgate_error_message(-1);
    for (robotgate_error error = ROBOTGATE_OK; error <= ROBOTGATE_ERROR_NOT_KNOWN; error++) {
        CHECK(strcmp(robotgate_error_message(error), unknown) != 0);
    }
}

int main(void) {
    OK(robotgate_agent_exact(&agent, "ExampleBot"));
    one_check();
    options_and_agents();
    delays_and_sitemaps();
    signals();
    tables();
    streams();
    origins();
    outages();
    sites();
    messages();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
