#pragma once

/* A shared carom exports what has the first mark, and nothing else. */
#define CAROM_API __attribute__((visibility("default")))
#define CAROM_PRIVATE __attribute__((visibility("hidden")))
