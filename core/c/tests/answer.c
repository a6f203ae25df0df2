// Prints what one response comes to: answer AGENT STATUS [NAME VALUE]... < body

#include <robotgate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEXT(string) string, strlen(string)

int main(int argc, char **argv) {
    static char buffer[1024];
    robotgate_agent agent;
    robotgate_site site;
    robotgate_download download;
    robotgate_state state = {{0}};
    robotgate_state_details details;
    size_t len = 0;

    if (argc < 3 || robotgate_agent_init(&agent, argv[1])) {
        puts("refused");
        return EXIT_SUCCESS;
    }
    // A call that fails makes the last ones fail too.
    robotgate_site_init(&site, TEXT("https://a.test/"), &agent, NULL);
    robotgate_download_init(&download, &site, buffer, sizeof buffer, 0);
    robotgate_download_status(&download, (uint16_t)strtoul(argv[2], NULL, 10));
    for (int i = 3; i + 1 < argc; i += 2) {
        robotgate_download_header(&download, TEXT(argv[i]), TEXT(argv[i + 1]));
    }
    char chunk[5];
    while ((len = fread(chunk, 1, sizeof chunk, stdin)) > 0) {
        robotgate_download_feed(&download, chunk, len, NULL, NULL);
    }
    if (robotgate_download_finish(&download, ROBOTGATE_FAILURE_NONE, 0, NULL, NULL, &len) ||
        robotgate_site_load(&site, buffer, len) || robotgate_site_state(&site, &state) ||
        robotgate_state_read(&state, 0, &details)) {
        return EXIT_FAILURE;
    }
    const bool is_allowed = robotgate_site_is_allowed(&site, TEXT("/private"));
    printf("%s %s\n", details.outcome, is_allowed ? "true" : "false");
    return EXIT_SUCCESS;
}
