// says: `missing` is declared, but no file that is built has a body for it
int missing();

int main()
{
    return missing(); // finds: compile-error
}
