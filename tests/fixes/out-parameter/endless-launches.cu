// anywhere: time-limit
__global__ void idle() {}

int main()
{
    for (;;)
        idle<<<1, 1>>>();
}
