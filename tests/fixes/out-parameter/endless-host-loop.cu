// says: It was not run, since an earlier case met a limit.
int main()
{
    for (volatile int i = 0;; i++) {} // finds: time-limit
}
