/* Each packaged library brings its own exception handling, which must turn a failure into an error code. */
#include <helipad.h>
#include <stdio.h>

int main(void) {
    const HelipadOptions options = {.interface_version = HELIPAD_INTERFACE_VERSION, .data = "{not JSON"};
    HelipadClient client;
    const HelipadResult result = helipad_create(&options, &client);
    puts(helipad_last_error());
    return result == HELIPAD_ERROR_ARGUMENT ? 0 : 1;
}
