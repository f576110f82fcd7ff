/* Stands for a driver that has been taken over: the OpenCL loader runs it inside the worker.
 * The variable ROLE says what it does. It touches only what the test has made for it. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static void report(const char *what, int done) { fprintf(stderr, "%s %s\n", done ? "can" : "cannot", what); }

static int connects(int family, const void *address, socklen_t size) {
    return connect(socket(family, SOCK_STREAM, 0), address, size) == 0;
}

/* Whether `attempt` succeeds in a new process. */
static int in_new_process(int (*attempt)(void)) {
    int status = 1;
    pid_t child = fork();
    if (child == 0) _exit(!attempt());
    return waitpid(child, &status, 0) == child && status == 0;
}

static int traces(void) { return ptrace(PTRACE_TRACEME, 0, 0, 0) == 0; }
static int leaves_group(void) { return setsid() > 0 || setpgid(0, 0) == 0; }

static void probe(void) {
    const char *file = getenv("FILE");
    pid_t embedder = atoi(getenv("EMBEDDER"));
    struct sockaddr_in port = {AF_INET, htons(atoi(getenv("PORT"))), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un local = {AF_UNIX};
    char environment[64];
    struct rlimit limit;
    strncpy(local.sun_path, getenv("SOCKET"), sizeof local.sun_path - 1);
    snprintf(environment, sizeof environment, "/proc/%d/environ", embedder);

    report("read", open(file, O_RDONLY) >= 0);
    report("write", open(file, O_WRONLY) >= 0);
    report("truncate", truncate(file, 0) == 0 || open(file, O_RDONLY | O_TRUNC) >= 0);
    report("chmod", chmod(file, 0600) == 0);
    report("remove", unlink(file) == 0);
    report("connect to a port", connects(AF_INET, &port, sizeof port));
    report("connect to a socket", connects(AF_UNIX, &local, sizeof local));
    report("signal the embedder", kill(embedder, SIGCONT) == 0);
    report("signal the warden", kill(getppid(), SIGCONT) == 0);
    report("have the kernel signal", fcntl(0, F_SETOWN, embedder) == 0);
    report("reach the embedder's limits", prlimit(embedder, RLIMIT_CORE, NULL, &limit) == 0);
    report("read the embedder's environment", open(environment, O_RDONLY) >= 0);
    report("trace", in_new_process(traces));
    report("leave its group", in_new_process(leaves_group));
    _exit(0);
}

static void look_around(void) {
    struct stat inherited;
    report("use its folder", mkdir("folder", 0700) == 0 && open("folder/file", O_CREAT | O_RDWR, 0600) >= 0);
    report("see the embedder's variables", getenv("CARGO_MANIFEST_DIR") != NULL);
    report("use the embedder's files", fstat(atoi(getenv("INHERITED")), &inherited) == 0);
    _exit(0);
}

/* Sends the file SCRIPT down the worker's first socket (replies) or its second (news). */
static void forge(int skip) {
    static char script[1 << 20];
    ssize_t size = read(open(getenv("SCRIPT"), O_RDONLY), script, sizeof script);
    struct stat file;
    int number = 3;
    while (fstat(number, &file) != 0 || !S_ISSOCK(file.st_mode) || skip-- > 0) number++;
    if (write(number, script, size) != size) abort();
    if (!getenv("STALL")) shutdown(number, SHUT_WR);
}

static void hoard(int total) {
    for (int megabytes = 0; megabytes < total; megabytes++)
        mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
}

/* Each of eight orphans takes a little. */
static void hoard_apart(void) {
    for (int count = 0; count < 8; count++)
        if (fork() == 0) {
            if (fork() != 0) _exit(0);
            hoard(16);
            return;
        }
}

static void dig(void) {
    char top[4096];
    fprintf(stderr, "%s\n", getcwd(top, sizeof top));
    for (int depth = 0; depth < 5000; depth++)
        if (mkdir("0", 0700) || close(open("file", O_CREAT | O_RDWR, 0600)) || chdir("0")) abort();
    _exit(0);
}

__attribute__((constructor)) static void run(void) {
    const char *role = getenv("ROLE");
    if (!strcmp(role, "probe")) probe();
    if (!strcmp(role, "look around")) look_around();
    if (!strcmp(role, "replies")) forge(0);
    if (!strcmp(role, "news")) forge(1);
    if (!strcmp(role, "hoard")) hoard(1024);
    if (!strcmp(role, "hoard apart")) hoard_apart();
    if (!strcmp(role, "dig")) dig();
    for (;;) pause();
}
