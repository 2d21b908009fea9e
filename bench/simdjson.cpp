// simdjson FILE: times simdjson's bare tree, and prints {"ns", "result"} as speed.c does.
#include <cstdio>

#include <simdjson.h>

extern "C" {
#include "measure.h"
}

// The parser is kept between runs, as simdjson advises, so that it allocates nothing.
struct job {
    simdjson::padded_string text;
    simdjson::dom::parser parser;
    simdjson::dom::element root;
};

static void parse(void *data)
{
    job &work = *static_cast<job *>(data);
    bench_require(!work.parser.parse(work.text).get(work.root), "simdjson refused the input");
}

int main(int argc, char **argv)
{
    job work;

    bench_require(argc == 2, "usage: simdjson FILE");
    bench_require(!simdjson::padded_string::load(argv[1]).get(work.text), "cannot read the input");
    double nanoseconds = bench_nanoseconds(parse, &work);
    std::printf("{\"ns\": %.1f, \"result\": %s}\n", nanoseconds,
                simdjson::minify(work.root).c_str());
}
