#include <unistd.h>

int main()
{
    sleep(1000); // finds: time-limit
}
// status: 1
