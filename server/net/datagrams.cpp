#include "server/net/datagrams.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <netinet/in.h>
#include <sys/socket.h>

#include "protocol/dtls/session.hpp"

namespace helipad::net {
namespace {

using DatagramBuffer = std::array<char, protocol::max_received_datagram_bytes + 1>;

// What the kernel needs for one datagram. The bytes lie elsewhere, so that a batch's slots are close together.
struct DatagramHeader {
    asio::ip::udp::endpoint remote;
    iovec data{};
    // Room for a time, and for either family's packet information.
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(timespec)) + CMSG_SPACE(sizeof(in6_pktinfo))> control{};

    msghdr header(std::span<char> bytes, std::size_t address_size) {
        data = {bytes.data(), bytes.size()};
        return {.msg_name = remote.data(),
                .msg_namelen = static_cast<socklen_t>(address_size),
                .msg_iov = &data,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
    }
    msghdr header_for_reading(DatagramBuffer& buffer) { return header(buffer, remote.capacity()); }
};

template <typename Info>
Info read_control(const cmsghdr* header) {
    Info info{};
    std::memcpy(&info, CMSG_DATA(header), sizeof info);
    return info;
}

template <typename Info>
void write_control(msghdr& message, int level, int type, const Info& info) {
    message.msg_controllen = CMSG_SPACE(sizeof info);
    auto* header = static_cast<cmsghdr*>(message.msg_control);
    header->cmsg_level = level;
    header->cmsg_type = type;
    header->cmsg_len = CMSG_LEN(sizeof info);
    std::memcpy(CMSG_DATA(header), &info, sizeof info);
}

// Reads the destination address, and moves the arrival time back by the time spent in the kernel's queue.
void read_controls(msghdr& message, Duration wall_clock_now, Datagram& datagram) {
    // The kernel's timestamps use the wall clock, which may jump at any moment.
    constexpr Duration max_queue_delay = std::chrono::seconds(1);
    for (cmsghdr* header = CMSG_FIRSTHDR(&message); header != nullptr; header = CMSG_NXTHDR(&message, header)) {
        if (header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_TIMESTAMPNS) {
            const auto stamp = read_control<timespec>(header);
            const Duration wait =
                wall_clock_now - std::chrono::seconds(stamp.tv_sec) - std::chrono::nanoseconds(stamp.tv_nsec);
            datagram.arrived -= std::clamp(wait, Duration::zero(), max_queue_delay);
        } else if (header->cmsg_level == IPPROTO_IP && header->cmsg_type == IP_PKTINFO) {
            datagram.route.local = asio::ip::address_v4(ntohl(read_control<in_pktinfo>(header).ipi_spec_dst.s_addr));
        } else if (header->cmsg_level == IPPROTO_IPV6 && header->cmsg_type == IPV6_PKTINFO) {
            static_assert(offsetof(in6_pktinfo, ipi6_addr) == 0);
            datagram.route.local = asio::ip::address_v6(read_control<asio::ip::address_v6::bytes_type>(header));
        }
    }
}

void set_source_address(msghdr& message, const asio::ip::address& local) {
    if (local.is_unspecified()) {
        message.msg_controllen = 0;
    } else if (local.is_v4()) {
        in_pktinfo info{};
        info.ipi_spec_dst.s_addr = htonl(local.to_v4().to_uint());
        write_control(message, IPPROTO_IP, IP_PKTINFO, info);
    } else {
        in6_pktinfo info{};
        std::memcpy(&info.ipi6_addr, local.to_v6().to_bytes().data(), sizeof info.ipi6_addr);
        write_control(message, IPPROTO_IPV6, IPV6_PKTINFO, info);
    }
}

}  // namespace

struct DatagramReader::Batch {
    std::array<DatagramHeader, datagrams_per_call> slots;
    std::array<DatagramBuffer, datagrams_per_call> buffers{};
    std::array<mmsghdr, datagrams_per_call> messages{};
    std::array<Datagram, datagrams_per_call> datagrams;
};

DatagramReader::DatagramReader(int socket) : socket_(socket), batch_(std::make_unique<Batch>()) {
    for (std::size_t index = 0; index < datagrams_per_call; ++index) {
        batch_->messages[index].msg_hdr = batch_->slots[index].header_for_reading(batch_->buffers[index]);
    }
}

DatagramReader::~DatagramReader() = default;

std::span<const Datagram> DatagramReader::read() {
    const int received = ::recvmmsg(socket_, batch_->messages.data(), datagrams_per_call, MSG_DONTWAIT, nullptr);
    if (received <= 0) return {};
    const Time now = Clock::now();
    const Duration wall_clock_now = std::chrono::system_clock::now().time_since_epoch();
    const auto size = static_cast<std::size_t>(received);
    for (std::size_t index = 0; index < size; ++index) {
        DatagramHeader& slot = batch_->slots[index];
        DatagramBuffer& buffer = batch_->buffers[index];
        mmsghdr& message = batch_->messages[index];
        Datagram& datagram = batch_->datagrams[index] = {{slot.remote, {}}, {buffer.data(), message.msg_len}, now};
        read_controls(message.msg_hdr, wall_clock_now, datagram);
        message.msg_hdr = slot.header_for_reading(buffer);
    }
    return {batch_->datagrams.data(), size};
}

struct DatagramWriter::Batch {
    std::array<DatagramHeader, datagrams_per_call> slots;
    std::array<DatagramBuffer, datagrams_per_call> buffers{};
    std::array<mmsghdr, datagrams_per_call> messages{};
};

DatagramWriter::DatagramWriter(int socket, NetworkCounters& counters) : socket_(socket), counters_(counters) {}

DatagramWriter::~DatagramWriter() = default;

void DatagramWriter::add(const UdpRoute& route, std::string_view bytes) {
    if (!batch_) batch_ = std::make_unique<Batch>();
    DatagramHeader& slot = batch_->slots[size_];
    DatagramBuffer& buffer = batch_->buffers[size_];
    if (bytes.size() > buffer.size()) return count(counters_.unsent_datagrams);
    std::ranges::copy(bytes, buffer.begin());
    slot.remote = route.remote;
    msghdr& message = batch_->messages[size_].msg_hdr = slot.header({buffer.data(), bytes.size()}, slot.remote.size());
    set_source_address(message, route.local);
    if (++size_ == datagrams_per_call) flush();
}

void DatagramWriter::flush() {
    for (std::size_t next = 0; next < size_;) {
        const int sent =
            ::sendmmsg(socket_, &batch_->messages[next], static_cast<unsigned>(size_ - next), MSG_DONTWAIT);
        if (sent <= 0) {
            // The fault may lie with this one's address, so the rest are still tried.
            count(counters_.unsent_datagrams);
            ++next;
            continue;
        }
        std::uint64_t bytes = 0;
        for (int left = sent; left > 0; --left) bytes += batch_->messages[next++].msg_len;
        count(counters_.datagrams_sent, static_cast<std::uint64_t>(sent));
        count(counters_.bytes_sent, bytes);
    }
    size_ = 0;
}

}  // namespace helipad::net
