// It would print something else if anything were left from an earlier case.
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

int runs;
int tokens = 5;
std::vector<int> seen = {1, 2};

struct Farewell {
    ~Farewell() { printf("destroyed %d\n", runs); }
} farewell;

static int count_calls()
{
    static std::string marks = "a text that is too long to be kept in the object";
    marks += "!";
    return marks.size();
}

int main(int count, char **words)
{
    int *d_cell, first = -1;
    cudaMalloc(&d_cell, sizeof(int));
    cudaFree(d_cell);
    atexit([] { puts("at exit"); });
    std::cin >> first; // The rest of the input stays unread.
    seen.push_back(first);
    std::cout << ++runs << ' ' << tokens-- << ' ' << seen.size() << ' ' << count_calls() << ' '
              << rand() << ' ' << first << std::hex << '\n';
    for (char **word = words; *word; word++)
        printf("[%s] of %d\n", *word, count);
    FILE *notes = fopen("notes", "a+");
    fputs("more", notes);
    rewind(notes);
    for (int letter; (letter = getc(notes)) != EOF;)
        putchar(letter);
    fprintf(stderr, "read %d\n", first);
    if (first == 30)
        exit(3);
}
