// A small device's day: fetch in chunks, decide, store only what is new, and reboot.
// core/examples/device.rs is the same in Rust.

#include <robotgate.h>
#include <stdio.h>
#include <string.h>

#define TEXT(string) string, strlen(string)

static const char home[] = "https://example.com/";

// Flash is erased by the page, and written by the granule. It is all that outlasts a reboot.
enum { PAGE = 2048, GRANULE = 8, ERASED = 0xFF };
static unsigned char flash[2][PAGE];
static int writes;

enum { MINUTE = 60, HALF_A_DAY = 12 * 60 * MINUTE };

static struct {
    robotgate_agent agent;
    robotgate_site site;
    robotgate_download download;
    unsigned char buffer[PAGE];
    char url[256];
    // The page that holds the site's record.
    int page;
} ram;

// Stands in for an HTTP client, and returns how the request ended.
static uint32_t get(const char *url, robotgate_download *download) {
    static const char moved[] = "//www.example.com/robots.txt";
    static const char *const chunks[] = {"User-agent: *\nDisal", "low: /cart\n"};

    if (strcmp(url, "https://example.com/robots.txt") == 0) {
        robotgate_download_status(download, 301);
        robotgate_download_header(download, TEXT("Location"), TEXT(moved));
        return ROBOTGATE_FAILURE_NONE;
    }
    robotgate_download_status(download, 200);
    robotgate_download_header(download, TEXT("Cache-Control"), TEXT("max-age=0"));
    for (size_t i = 0; i < 2 && !robotgate_download_is_done(download); i++) {
        robotgate_download_feed(download, chunks[i], strlen(chunks[i]), NULL, NULL);
    }
    return ROBOTGATE_FAILURE_NONE;
}

static void erase_if_used(unsigned char *page) {
    for (size_t at = 0; at < PAGE; at++) {
        if (page[at] != ERASED) {
            memset(page, ERASED, PAGE);
        }
    }
}

// The old record goes only once the new one has been read back, so a power cut leaves one whole.
static robotgate_error store(size_t record_len) {
    unsigned char *old = flash[ram.page];
    unsigned char *spare = flash[!ram.page];
    erase_if_used(spare);
    memcpy(spare, ram.buffer, (record_len + GRANULE - 1) / GRANULE * GRANULE);
    writes++;
    const robotgate_error error = robotgate_site_load(&ram.site, spare, PAGE);
    if (error) {
        robotgate_site_load(&ram.site, old, PAGE);
        return error;
    }
    erase_if_used(old);
    ram.page = !ram.page;
    return ROBOTGATE_OK;
}

// Fetches robots.txt, and stores what came of that. If a call in `get` fails, so does the finish.
static robotgate_error refresh(uint64_t now) {
    robotgate_error error =
        robotgate_download_init(&ram.download, &ram.site, ram.buffer, sizeof ram.buffer, 0);
    if (error) {
        return error;
    }
    uint32_t failure = ROBOTGATE_FAILURE_NONE;
    do {
        if (robotgate_download_url(&ram.download, ram.url, sizeof ram.url)) {
            failure = ROBOTGATE_FAILURE_REFUSED_REDIRECT;
            break;
        }
        failure = get(ram.url, &ram.download);
    } while (!failure && robotgate_download_follow(&ram.download));

    size_t record_len = 0;
    error = robotgate_download_finish(&ram.download, failure, now, NULL, NULL, &record_len);
    if (error || robotgate_site_renew(&ram.site, ram.buffer, record_len)) {
        return error;
    }
    return store(record_len);
}

static bool may_fetch(const char *path) {
    return robotgate_site_is_allowed(&ram.site, path, strlen(path));
}

// Runs for half a day.
static robotgate_error boot(uint64_t start) {
    memset(&ram, 0, sizeof ram);
    robotgate_error error = robotgate_agent_exact(&ram.agent, "ExampleBot");
    if (!error) {
        error = robotgate_site_init(&ram.site, home, strlen(home), &ram.agent, NULL);
    }
    if (error) {
        return error;
    }
    ram.page = robotgate_site_load(&ram.site, flash[0], PAGE) ? 1 : 0;
    puts(robotgate_site_load(&ram.site, flash[ram.page], PAGE) ? "nothing stored" : "loaded");
    for (uint64_t now = start; !error && now < start + HALF_A_DAY; now += MINUTE) {
        if (robotgate_site_is_due(&ram.site, now)) {
            error = refresh(now);
        }
    }
    puts(may_fetch("/hats") ? "/hats is allowed" : "/hats is disallowed");
    puts(may_fetch("/cart") ? "/cart is allowed" : "/cart is disallowed");
    return error;
}

int main(void) {
    memset(flash, ERASED, sizeof flash);
    robotgate_error error = boot(1000);
    if (!error) {
        error = boot(1000 + HALF_A_DAY);
    }
    const char count[] = {(char)('0' + writes), '\0'};
    puts("writes to flash:");
    puts(count);
    if (error) {
        puts(robotgate_error_message(error));
    }
    return error;
}
