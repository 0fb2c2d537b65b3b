// In games/journey/phone. It starts UIKit itself.
int journey_main(void);

int main(void) {
    return journey_main();
}
