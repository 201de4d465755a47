// Two files are used by turns, in each way for some seconds: stream_turns SECONDS
// test-flags: -lz
#include <mpi.h>
#include <zlib.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

static double number;
static std::string text;
static char block[1 << 12];

// A routine for each file tells their samples apart.
#define ROUTINE(name, Stream, step)                                                                \
    extern "C" __attribute__((noinline)) void name(Stream &file) {                                 \
        for (int i = 1; i < 1000; i++)                                                             \
            step;                                                                                  \
        __asm__ volatile("# " #name);                                                              \
    }
#define ROUTINES(verb, Stream, step)                                                               \
    ROUTINE(verb##_wind, Stream, step) ROUTINE(verb##_rain, Stream, step)

static void restart(FILE *file) { rewind(file); }

static void restart(std::fstream &file) {
    file.clear();
    file.seekg(0);
}

#define READERS(verb, Stream, succeeds) ROUTINES(verb, Stream, (succeeds) ? void() : restart(file))

ROUTINES(print, FILE *, fprintf(file, "%.17g\n", 1.0 / i))
READERS(scan, FILE *, fscanf(file, "%lf", &number) == 1)
READERS(load, FILE *, fread(&number, sizeof number, 1, file))
READERS(get, FILE *, fgetc(file) != EOF)
ROUTINES(insert, std::fstream, file << 1.0 / i << '\n')
READERS(extract, std::fstream, file >> number)
READERS(line, std::fstream, getline(file, text))
ROUTINE(insert_string, std::ostringstream, file << 1.0 / i)

ROUTINE(write_string, std::ostringstream, file.seekp(0).write(block, sizeof block))

// These hold a second stream in a register, but never use it.
extern "C" __attribute__((noinline)) void filter_lines(std::fstream &in, std::fstream &out) {
    while (getline(in, text))
        if (text.size() > 50)
            out << text;
    restart(in);
}

extern "C" __attribute__((noinline)) void filter_letters(FILE *in, FILE *out) {
    for (int letter; (letter = getc(in)) != EOF;)
        if (letter == 'x')
            putc(letter, out);
    restart(in);
}

// It compresses in memory, beside a log.
extern "C" __attribute__((noinline)) void pack_message(FILE *log) {
    static Bytef message[1 << 16], packed[1 << 17];
    uLongf bytes = sizeof packed;
    compress(packed, &bytes, message, sizeof message);
    fprintf(log, "%lu\n", bytes);
    fflush(log);
    __asm__ volatile("");
}

#define REPEAT(turn)                                                                               \
    for (double end = MPI_Wtime() + atof(argv[1]); MPI_Wtime() < end;)                             \
    (turn)
#define TAKE_TURNS(verb)                                                                           \
    REPEAT ((verb##_wind(wind), verb##_rain(rain)))                                                \
        ;                                                                                          \
    restart(wind);                                                                                 \
    restart(rain)

static void use_stdio(char **argv) {
    FILE *wind = fopen("wind.txt", "w+"), *rain = fopen("rain.txt", "w+");
    TAKE_TURNS(print);
    TAKE_TURNS(scan);
    TAKE_TURNS(load);
    TAKE_TURNS(get);
    REPEAT (filter_letters(wind, rain))
        ;
    REPEAT (pack_message(wind))
        ;
    fclose(wind);
    fclose(rain);
}

static void use_streams(char **argv) {
    std::fstream wind("wind.txt"), rain("rain.txt");
    std::ostringstream string;
    TAKE_TURNS(insert);
    TAKE_TURNS(extract);
    TAKE_TURNS(line);
    REPEAT (filter_lines(wind, rain))
        ;
    restart(wind);
    REPEAT ((insert_wind(wind), insert_string(string)))
        ;
    REPEAT (write_string(string))
        ;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    use_stdio(argv);
    use_streams(argv);
    MPI_Finalize();
}
